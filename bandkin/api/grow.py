"""Widening the collection."""

from collections.abc import Iterable, Sequence

from crawler.config import ConfigLike, load_config
from crawler.engine.blocking import run_blocking
from crawler.engine.grow import Growth, grow_by_similarity, grow_by_tags
from crawler.engine.runner import ENDLESS, NONE
from crawler.errors import UsageError
from crawler.sources.configured import active_sources


def grow(
    to: int,
    *,
    tags: Sequence[str] = (),
    sources: Iterable[str] | None = None,
    wait: bool = True,
    config: ConfigLike = None,
) -> Growth:
    """Add the artists most like the present ones, or the top artists of `tags`, up to `to` in all.

    It fetches only what the choice needs; `harvest` then gets the rest.
    """
    if to < 1:
        raise UsageError("The size to grow to must be at least 1.")
    settings = load_config(config)
    active, patience = active_sources(settings, sources), ENDLESS if wait else NONE
    if tags:
        wanted = [tags] if isinstance(tags, str) else tags
        return run_blocking(grow_by_tags(settings, active, wanted, to, patience))
    return run_blocking(grow_by_similarity(settings, active, to, patience))
