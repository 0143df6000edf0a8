"""From the configuration to sources that are ready to run."""

from collections.abc import Iterable

from crawler.config import Config
from crawler.errors import BandkinError, choose
from crawler.sources.base import AnySource
from crawler.sources.registry import SOURCES


def configured_source(config: Config, name: str) -> AnySource:
    """One source with its settings checked, whether or not it is enabled."""
    return choose("source", name, SOURCES)(config.source(name))


def active_sources(config: Config, names: Iterable[str] | None = None) -> list[AnySource]:
    """The sources named, or else every one that is enabled and has the settings it needs."""
    if not names:
        sources = (configured_source(config, name) for name in SOURCES)
        return [s for s in sources if s.settings.enabled and not s.missing_setting()]
    named = [names] if isinstance(names, str) else dict.fromkeys(names)
    chosen = [configured_source(config, name) for name in named]
    for source in chosen:
        if missing := source.missing_setting():
            raise BandkinError(f"{source.service.title} cannot run yet: {missing}.")
    return chosen
