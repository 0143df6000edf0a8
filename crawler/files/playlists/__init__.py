"""Playlists from every format, in playing order."""

from collections.abc import Iterable, Iterator, Sequence

from crawler.files.albums import compilations
from crawler.files.formats import LIBRARY_SUFFIXES, PLAYLIST_SUFFIXES, Format, identify_all
from crawler.files.inputs import Input
from crawler.files.jsonfiles import is_json
from crawler.files.layout import WrongKind, skipping_other_kinds
from crawler.files.markup import is_xml, root_tag
from crawler.files.music import AUDIO_SUFFIXES, read_songs
from crawler.files.playlists.entries import of_songs
from crawler.files.playlists.nested import json_playlists
from crawler.files.playlists.tables import table_playlists
from crawler.files.table import TABLE_SUFFIXES
from crawler.records import Playlist

SUFFIXES = PLAYLIST_SUFFIXES | LIBRARY_SUFFIXES | TABLE_SUFFIXES | AUDIO_SUFFIXES | {".txt"}


def read_playlists(sources: Sequence[Input]) -> Iterator[Playlist]:
    music = [source for source in sources if source.suffix in AUDIO_SUFFIXES]
    others = [source for source in sources if source.suffix not in AUDIO_SUFFIXES]
    if music:
        notes = {s.name for s in others if s.found and s.suffix not in PLAYLIST_SUFFIXES}
        others = [source for source in others if source.name not in notes]
        for name in sorted(notes):
            music[0].tally.pass_over("other files among the music", name)
    for source, form in identify_all(others):
        with skipping_other_kinds(source):
            for playlist in file_playlists(source, form):
                if playlist.artists:
                    yield playlist
                else:
                    name = playlist.title or playlist.key
                    source.tally.skip("playlists that name no artist", name)
    if music:
        tally = music[0].tally
        yield from (of_songs(album, tally) for album in compilations(read_songs(music), tally))


def file_playlists(source: Input, form: Format | None) -> Iterable[Playlist]:
    if form:
        if form.has_lists:
            return (of_songs(songs, source.tally) for songs in form.read(source).lists)
        if not (form.program and source.options.columns):
            raise form.lacks(source, "playlists")
    if is_xml(source):
        raise WrongKind(
            f"{source}: a <{root_tag(source)}> file holds no playlists. Give XSPF, or a library of"
            " iTunes, Rekordbox or Traktor."
        )
    return json_playlists(source) if is_json(source) else table_playlists(source)
