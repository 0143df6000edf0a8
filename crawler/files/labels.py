"""Labels, similarity judgments and lists of terms. None of these is ever stored as evidence."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeVar

from crawler.files import itunes, jmir
from crawler.files.finding import as_input
from crawler.files.headings import HEADINGS, headings
from crawler.files.inputs import Input, PathLike
from crawler.files.layout import NoHeader
from crawler.files.lists import read_list, synonyms
from crawler.files.markup import is_xml, root_tag
from crawler.files.table import TableReader
from crawler.names import find_artist_id, find_mbid, name_key
from crawler.progress import log

T = TypeVar("T")

_TERM_HEADINGS = (*HEADINGS["genre"], *headings("term, terms, labels, name"))


class Label(NamedTuple):
    artist: str
    label: str
    artist_id: str = ""  # ours or MusicBrainz's; it tells namesakes apart


def read_labels(file: PathLike | Input) -> list[Label]:
    """The distinct rows of a table of artist and genre, or of an ACE labels file, in order."""
    source = as_input(file)
    if is_xml(source) and root_tag(source) == jmir.ACE_LABELS:
        return _distinct(source, "labels", (Label(*pair) for pair in jmir.ace_labels(source)))
    table = TableReader(source, ("artist", "genre"), ("artist_id", "mbid"))
    labels = (
        Label(artist, label, find_artist_id(id_) or find_mbid(mbid))
        for artist, label, id_, mbid in table
    )
    return _distinct(source, "labels", labels)


def read_judgments(
    file: PathLike | Input, is_known: Callable[[str], object] = lambda _: False
) -> list[tuple[str, str]]:
    """The distinct pairs of a table of artist and similar artist, in order and as directed.

    Where the table has an id that `is_known`, that stands for the name.
    """

    def named(name: str, id_: str) -> str:
        return id_ if id_ and find_artist_id(id_) and is_known(id_) else name

    table = TableReader(file, ("artist", "similar"), ("artist_id", "neighbour_id"))
    pairs = ((named(a, a_id), named(b, b_id)) for a, b, a_id, b_id in table)
    return _distinct(table.source, "pairs", pairs)


def read_terms(file: PathLike | Input) -> list[tuple[str, ...]]:
    """One tuple of synonyms for each distinct label, in order; results use the first spelling.

    The file is a list, a table with a genre column, ARFF, ACE XML or an iTunes library.
    """
    source = as_input(file)
    terms: dict[str, tuple[str, ...]] = {}
    for spellings in filter(None, map(synonyms, _entries(source))):
        key = name_key(spellings[0])
        known = terms.get(key)
        terms[key] = tuple(dict.fromkeys(known + spellings[1:] if known else spellings))
    return _distinct(source, "terms", terms.values())


def _entries(source: Input) -> list[str]:
    if source.suffix in jmir.ARFF_SUFFIXES:
        return jmir.arff_classes(source)
    if is_xml(source):
        root = root_tag(source)
        if root != itunes.ROOT:
            return jmir.ace_classes(source, root)
        songs = itunes.read_library(source).songs.values()
        return [genre for song in songs for genre in song.genre.split(itunes.GENRE_JOINT)]
    try:
        return [term for (term,) in TableReader(source, ["genre"], names={"genre": _TERM_HEADINGS})]
    except NoHeader:
        entries = read_list(source)
        if entries is None:
            raise
        return entries


def _distinct(source: Input, what: str, items: Iterable[T]) -> list[T]:
    distinct = list(dict.fromkeys(items))
    if not distinct:
        raise source.error(f"it holds no {what}.")
    for line in source.tally.lines():
        log.info("%s", line)
    return distinct
