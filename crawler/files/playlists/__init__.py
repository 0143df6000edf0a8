"""Playlists from every format, in playing order."""

from collections.abc import Callable, Iterator, Sequence

from crawler.files import itunes
from crawler.files.inputs import Input
from crawler.files.jsonfiles import is_json
from crawler.files.layout import passing_over
from crawler.files.markup import XML_SUFFIXES, is_xml, root_tag
from crawler.files.music import AUDIO_SUFFIXES, read_songs
from crawler.files.playlists.libraries import compilations, library_playlists
from crawler.files.playlists.m3u import M3U_SUFFIXES, is_m3u, m3u_playlists
from crawler.files.playlists.nested import json_playlists
from crawler.files.playlists.tables import table_playlists
from crawler.files.playlists.xspf import xspf_playlists
from crawler.files.table import TABLE_SUFFIXES
from crawler.records import Playlist

PLAYLIST_SUFFIXES = M3U_SUFFIXES | {".xspf", ".jspf"}
SUFFIXES = PLAYLIST_SUFFIXES | TABLE_SUFFIXES | XML_SUFFIXES | AUDIO_SUFFIXES | {".txt"}

_XML_READERS = {itunes.ROOT: library_playlists, "playlist": xspf_playlists}


def read_playlists(sources: Sequence[Input]) -> Iterator[Playlist]:
    music = [source for source in sources if source.suffix in AUDIO_SUFFIXES]
    for source in sources:
        if source.suffix in AUDIO_SUFFIXES:
            continue
        if music and source.found and source.suffix not in PLAYLIST_SUFFIXES:
            source.tally.pass_over("other files among the music", source.name)
            continue
        with passing_over(source):
            for playlist in _reader(source)(source):
                if playlist.artists:
                    yield playlist
                else:
                    name = playlist.title or playlist.key
                    source.tally.skip("playlists that name no artist", name)
    if music:
        yield from compilations(read_songs(music), music[0].tally)


def _reader(source: Input) -> Callable[[Input], Iterator[Playlist]]:
    if is_m3u(source):
        return m3u_playlists
    if is_json(source):
        return json_playlists
    if not is_xml(source):
        return table_playlists
    root = root_tag(source)
    if root not in _XML_READERS:
        raise source.error(f"a <{root}> file holds no playlists. Give XSPF or an iTunes library.")
    return _XML_READERS[root]
