"""The artists that a file names, whatever its format."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from crawler.files import jmir
from crawler.files.credits import CreditTable, discogs_number
from crawler.files.formats import Format, identify_all
from crawler.files.headings import ARTIST, plain
from crawler.files.inputs import Input
from crawler.files.jsonfiles import is_json
from crawler.files.layout import NoHeader, skipping_other_kinds
from crawler.files.list_marks import unmarked
from crawler.files.lists import read_list, split_enumerations, synonyms
from crawler.files.markup import is_xml, root_tag
from crawler.files.music import AUDIO_SUFFIXES, read_songs
from crawler.files.playlists import SUFFIXES as PLAYLIST_SUFFIXES
from crawler.files.playlists.nested import holds_playlists, json_playlists
from crawler.files.songs import Contents, Song
from crawler.files.table import TableReader
from crawler.files.values import split_tags, split_values, trimmed
from crawler.names import uninverted
from crawler.records import Artist, Credit

SUFFIXES = PLAYLIST_SUFFIXES | jmir.ARFF_SUFFIXES | {".log"}
FIELDS = {
    "artist": "artist",
    "album-artist": "album_artist",
    "composer": "composer",
    "album": "album",
    "genre": "genre",
    "title": "title",
}
_ALIAS_SEPARATOR = re.compile(r"[;|\n]")
_WITH_COUNTRY = re.compile(r"(.+) [(\[]([A-Z]{2,3}(?:/[A-Z]{2,3})*)[)\]]")
_FEWEST_SORT_NAMES = 3  # chosen; with fewer, a list may well hold "Oh, Sleeper"


def read_artists(sources: Sequence[Input], field: str = "artist") -> Iterator[Artist]:
    """Names as the files give them, the most used first among those of one id.

    `field` is one of the values of FIELDS. Where a folder holds music, only the music is read.
    """
    if music := [source for source in sources if source.suffix in AUDIO_SUFFIXES]:
        yield from _of_songs(read_songs(music), field)
        return
    for source, form in identify_all(sources):
        with skipping_other_kinds(source):
            yield from _with_namesake_hints(_in_natural_order(list(_of_file(source, form, field))))


def _of_file(source: Input, form: Format | None, field: str) -> Iterable[Artist]:
    if form:
        return _of_songs(_counting_unnamed(form.read(source), source), field)
    if source.suffix in jmir.ARFF_SUFFIXES:
        return map(Artist, jmir.arff_classes(source))
    if is_xml(source):
        return map(Artist, jmir.ace_classes(source, root_tag(source)))
    if is_json(source) and (names := read_list(source)) is not None:
        return map(listed_artist, names)
    if is_json(source) and holds_playlists(source):
        if field != "artist":
            raise source.error(f"only artists can be read from this playlist, not its {field}.")
        return _of_credits(credit for each in json_playlists(source) for credit in each.artists)
    try:
        return _of_table(source) if field == "artist" else _of_column(source, field)
    except NoHeader:
        if source.options.columns or (entries := read_list(source)) is None:
            raise
        return _with_countries(list(map(listed_artist, split_enumerations(source, entries))))


def _with_countries(artists: list[Artist]) -> list[Artist]:
    """Where most names are like "Low (US)", as in a line-up, the country is a hint."""
    found = [_WITH_COUNTRY.fullmatch(artist.name) for artist in artists]
    if 2 * sum(map(bool, found)) <= len(found):
        return artists
    return [
        artist._replace(name=parts[1], hint=parts[2]) if parts else artist
        for artist, parts in zip(artists, found, strict=True)
    ]


def _counting_unnamed(contents: Contents, source: Input) -> Iterator[Song]:
    for song in contents.songs:
        if not (song.artists or song.album):
            source.tally.skip(contents.unnamed)
        yield song


def _of_table(source: Input) -> list[Artist]:
    table = CreditTable(source, (), ("aliases", "hint"))
    _note_heading(table, "artist")
    if table.width == 1:  # a list under a heading
        names = unmarked(source, [name for name, *_ in table])
        return [listed_artist(name) for cell in names for name in table.names(cell)]
    rows = Counter((credit, row) for credits, row in table.credited() for credit in credits)
    artists = []
    for (credit, (aliases, hint)), uses in rows.items():
        name, mbid = (credit, "") if isinstance(credit, str) else credit
        artist = listed_artist(name)
        others = [*artist.aliases, *trimmed(_ALIAS_SEPARATOR.split(aliases))]
        artists.append((Artist(artist.name, mbid, others, hint), uses))
    return _by_use(artists)


def _of_column(source: Input, field: str) -> Iterator[Artist]:
    table = TableReader(source, (field,))
    _note_heading(table, field)
    if field == "genre":
        return (Artist(genre) for (cell,) in table for genre, _ in split_tags(cell, commas=True))
    return (Artist(name) for (name,) in table)


def _note_heading(table: TableReader, field: str) -> None:
    if plain(heading := table.headings[field]) not in (*ARTIST, field, ""):
        table.source.tally.note(f"Took {heading!r} in {table.source} for the heading of the names.")


def listed_artist(entry: str) -> Artist:
    """An entry of a list; synonyms become aliases."""
    name, *aliases = synonyms(entry) or [""]
    return Artist(name, aliases=aliases)


def _of_songs(songs: Iterable[Song], field: str) -> Iterable[Artist]:
    if field == "artist":
        return _of_credits(credit for song in songs for credit in song.artists)
    texts = dict.fromkeys(getattr(song, field) for song in songs)
    return map(Artist, texts if field in ("album", "title") else split_values(texts))


def _of_credits(credits: Iterable[Credit]) -> list[Artist]:
    return _by_use(
        [
            (Artist(credit) if isinstance(credit, str) else Artist(*credit), uses)
            for credit, uses in Counter(credits).items()
        ]
    )


def _by_use(artists: list[tuple[Artist, int]]) -> list[Artist]:
    """In order of appearance, but the most used name of an id comes before its others."""
    places: dict[str | int, int] = {}
    ranked = [
        (places.setdefault(artist.mbid or place, place), -uses, len(artist.name), place)
        for place, (artist, uses) in enumerate(artists)
    ]
    return [artists[rank[-1]][0] for rank in sorted(ranked)]


def _in_natural_order(artists: list[Artist]) -> list[Artist]:
    """A catalogue that has many names such as "Dylan, Bob" has sort names throughout."""
    inverted = {a.name: name for a in artists if (name := uninverted(a.name)) != a.name}
    if len(inverted) < max(_FEWEST_SORT_NAMES, len(artists) / 5):
        return artists
    return [
        a._replace(name=inverted[a.name], aliases=[*a.aliases, a.name]) if a.name in inverted else a
        for a in artists
    ]


def _with_namesake_hints(artists: list[Artist]) -> list[Artist]:
    """Where a file has both "Nirvana" and "Nirvana (2)", each gets its number as a hint."""
    numbered = [discogs_number(artist.name) for artist in artists]
    numbers = defaultdict(set)
    for name, number in numbered:
        numbers[name].add(number)
    return [
        artist._replace(hint=artist.hint or f"Discogs no. {number or 1}")
        if len(numbers[name]) > 1
        else artist
        for artist, (name, number) in zip(artists, numbered, strict=True)
    ]
