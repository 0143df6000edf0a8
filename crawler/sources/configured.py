"""From the configuration to sources that are ready to run."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from crawler.config import Config
from crawler.errors import BandkinError, choose, did_you_mean
from crawler.sources.base import AnySource
from crawler.sources.registry import SOURCES


def configured_source(config: Config, name: str) -> AnySource:
    """One source with its settings checked, whether or not it is enabled."""
    source_type = choose("source", name, SOURCES)
    service = source_type.service
    table = config.sources.get(name, {})
    if not isinstance(table, Mapping):
        raise BandkinError(f"{config.file}: sources.{name}: must be a table, [sources.{name}].")
    defaults = {
        "enabled": name in config.sources or not service.opt_in,
        "url": service.url,
        "fetch": service.fetch,
        "rate": service.rate,
        "concurrency": service.concurrency,
        "storage_mb": service.max_storage_mb,
    }
    key = {"api_key": table.get("api_key") or os.environ.get(service.key_variable, "")}
    settings = source_type.settings_type.read(
        {**defaults, **table, **key}, file=config.file, folder=Path(), prefix=("sources", name)
    )
    fetchable = service.fetch + service.also_fetchable
    for wish in settings.fetch:
        if wish not in fetchable:
            hint = did_you_mean(wish, fetchable) or f" Choose from: {', '.join(fetchable)}."
            raise BandkinError(f"{config.file}: sources.{name}.fetch: unknown {wish!r}.{hint}")
    return source_type(settings)


def check_source_tables(config: Config) -> None:
    for name in config.sources:
        if name not in SOURCES:
            hint = did_you_mean(name, SOURCES) or f" The sources are: {', '.join(SOURCES)}."
            raise BandkinError(f"{config.file}: unknown source [sources.{name}].{hint}")
        configured_source(config, name)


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
