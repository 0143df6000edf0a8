"""Every source, one line each."""

from crawler.sources.base import AnySource
from crawler.sources.lastfm import LastFm

_CLASSES: tuple[type[AnySource], ...] = (LastFm,)

SOURCES = {source.service.name: source for source in _CLASSES}
SERVICES = {name: source.service for name, source in SOURCES.items()}
