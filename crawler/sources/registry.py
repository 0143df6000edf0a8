"""Every source, one line each."""

from crawler.sources.base import AnySource
from crawler.sources.lastfm import LastFm
from crawler.sources.listenbrainz import ListenBrainz
from crawler.sources.mojeek import Mojeek
from crawler.sources.musicbrainz import MusicBrainz
from crawler.sources.opensearch import OpenSearch
from crawler.sources.serpapi import SerpApi
from crawler.sources.wikidata import Wikidata
from crawler.sources.wikipedia import Wikipedia

_CLASSES: tuple[type[AnySource], ...] = (
    MusicBrainz,
    ListenBrainz,
    Wikidata,
    LastFm,
    Wikipedia,
    OpenSearch,
    Mojeek,
    SerpApi,
)

SOURCES = {source.service.name: source for source in _CLASSES}
SERVICES = {name: source.service for name, source in SOURCES.items()}
