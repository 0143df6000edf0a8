"""The artists that a file names, whatever its format."""

import re
from collections.abc import Iterable, Iterator, Sequence

from crawler.files import itunes, jmir
from crawler.files.credits import listed_artists, lists_artists
from crawler.files.headings import ARTIST, plain
from crawler.files.inputs import Input
from crawler.files.jsonfiles import is_json
from crawler.files.layout import NoHeader, passing_over
from crawler.files.lists import read_list, synonyms
from crawler.files.markup import is_xml, root_tag
from crawler.files.music import AUDIO_SUFFIXES, Song, read_songs
from crawler.files.playlists import SUFFIXES as PLAYLIST_SUFFIXES
from crawler.files.playlists import read_playlists
from crawler.files.playlists.m3u import is_m3u
from crawler.files.playlists.nested import holds_playlists
from crawler.files.table import TableReader
from crawler.names import find_mbid
from crawler.records import Artist, Credit

SUFFIXES = PLAYLIST_SUFFIXES | jmir.ARFF_SUFFIXES
FIELDS = {
    "artist": "artist",
    "album-artist": "album_artist",
    "composer": "composer",
    "album": "album",
    "genre": "genre",
    "title": "title",
}
_ALIAS_SEPARATOR = re.compile(r"[;|\n]")


def read_artists(sources: Sequence[Input], field: str = "artist") -> Iterator[Artist]:
    """Names as the files give them, repeats included. `field` is one of the values of FIELDS.

    Where a folder holds music, only the music is read.
    """
    if music := [source for source in sources if source.suffix in AUDIO_SUFFIXES]:
        yield from _of_songs(read_songs(music), field)
    else:
        for source in sources:
            with passing_over(source):
                yield from _of_file(source, field)


def _of_file(source: Input, field: str) -> Iterable[Artist]:
    if source.suffix in jmir.ARFF_SUFFIXES:
        return map(Artist, jmir.arff_classes(source))
    if is_xml(source):
        root = root_tag(source)
        if root == itunes.ROOT:
            return _of_songs(itunes.read_library(source).songs.values(), field)
        if root != "playlist":
            return map(Artist, jmir.ace_classes(source, root))
    elif not is_m3u(source):
        if is_json(source) and (names := read_list(source)) is not None:
            return map(listed_artist, names)
        if not (is_json(source) and holds_playlists(source)):
            return _of_table_or_list(source, field)
    if field != "artist":
        raise source.error(f"only artists can be read from a playlist, not its {field} field.")
    return _of_credits(
        credit for playlist in read_playlists([source]) for credit in playlist.artists
    )


def _of_table_or_list(source: Input, field: str) -> Iterable[Artist]:
    optional = ("mbid", "aliases", "hint", "artist_uris") if field == "artist" else ()
    try:
        table = TableReader(source, (field,), optional)
    except NoHeader:
        if source.options.columns or (entries := read_list(source)) is None:
            raise
        return map(listed_artist, entries)
    if plain(heading := table.headings[field]) not in (*ARTIST, field, ""):
        source.tally.note(f"Took {heading!r} in {source} for the heading of the names.")
    return _of_table(table) if optional else (Artist(name) for (name,) in table)


def _of_table(table: TableReader) -> Iterator[Artist]:
    several = lists_artists(table)
    seen = set()
    for row in table:
        if row in seen:
            continue
        seen.add(row)
        name, id_, aliases, hint, uris = row
        if several:
            yield from map(Artist, listed_artists(name, uris))
            continue
        mbid = find_mbid(id_)
        if id_ and not mbid and table.headings["mbid"] != "artist_id":
            table.skip("ids that are not MusicBrainz ids (the names were added)")
        artist = listed_artist(name)
        others = [alias for part in _ALIAS_SEPARATOR.split(aliases) if (alias := part.strip())]
        yield Artist(artist.name, mbid, [*artist.aliases, *others], hint)


def listed_artist(entry: str) -> Artist:
    """An entry of a list; synonyms become aliases."""
    name, *aliases = synonyms(entry) or [""]
    return Artist(name, aliases=aliases)


def _of_songs(songs: Iterable[Song], field: str) -> Iterator[Artist]:
    for song in songs:
        if field == "artist":
            yield from _of_credits(song.credits)
        elif field == "genre":
            yield from map(Artist, song.genre.split(itunes.GENRE_JOINT))
        else:
            yield Artist(getattr(song, field))


def _of_credits(credits: Iterable[Credit]) -> Iterator[Artist]:
    for credit in dict.fromkeys(credits):
        yield Artist(credit) if isinstance(credit, str) else Artist(*credit)
