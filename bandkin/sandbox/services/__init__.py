"""One stand-in for each service, written from the service's own contract."""

from bandkin.sandbox.services.base import Service
from bandkin.sandbox.services.dump_server import DumpServer
from bandkin.sandbox.services.lastfm import LastFm
from bandkin.sandbox.services.listenbrainz import ListenBrainz
from bandkin.sandbox.services.mojeek import Mojeek
from bandkin.sandbox.services.musicbrainz import MusicBrainz
from bandkin.sandbox.services.serpapi import SerpApi
from bandkin.sandbox.services.wikidata import Wikidata
from bandkin.sandbox.services.wikipedia import Wikipedia

_ALL: tuple[type[Service], ...] = (
    MusicBrainz,
    ListenBrainz,
    Wikidata,
    LastFm,
    Wikipedia,
    Mojeek,
    SerpApi,
    DumpServer,
)
SERVICES = {service.name: service for service in _ALL}
