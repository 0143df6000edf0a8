"""Labels, similarity judgments and lists of terms. None of these is ever stored as evidence."""

from collections import Counter
from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeVar

from crawler.files import jmir
from crawler.files.credits import CreditTable
from crawler.files.finding import as_input
from crawler.files.formats import identify
from crawler.files.headings import HEADINGS, headings, plain
from crawler.files.inputs import Input, PathLike
from crawler.files.layout import NoHeader
from crawler.files.list_marks import unmarked
from crawler.files.lists import read_list, read_track_list, synonyms
from crawler.files.markup import is_xml, root_tag
from crawler.files.songs import name_of
from crawler.files.table import TableReader
from crawler.files.values import split_tags
from crawler.names import find_artist_id, name_key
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
    if (form := identify(source)) and form.read is not read_track_list:
        rows = ((song.artists, song.genres, "") for song in form.read(source).songs)
    else:
        table = CreditTable(source, ("genre",), ("artist_id",))
        cells = [(credits, cell, id_) for credits, (cell, id_) in table.credited()]
        several = plain(table.headings["genre"]).endswith("s")
        genres_in = _genres_by_cell(Counter(cell for _, cell, _ in cells), several=several)
        rows = ((credits, genres_in[cell], find_artist_id(id_)) for credits, cell, id_ in cells)
    labels = (
        Label(name_of(credit), genre, id_ or ("" if isinstance(credit, str) else credit.mbid))
        for credits, genres, id_ in rows
        for credit in credits
        for genre in genres
    )
    return _distinct(source, "labels", labels)


def _genres_by_cell(uses: Counter[str], *, several: bool) -> dict[str, list[str]]:
    """ "Rock, Jazz" is two genres. "Stage, Screen" is one if it repeats and its parts do not."""
    parts = {cell: [genre for genre, _ in split_tags(cell, commas=True)] for cell in uses}
    cells_with = Counter(name_key(part) for found in parts.values() for part in found)
    for cell, found in parts.items():
        if not several and uses[cell] > 1 and all(cells_with[name_key(p)] == 1 for p in found):
            parts[cell] = [genre for genre, _ in split_tags(cell, commas=False)]
    return parts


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
    if (form := identify(source)) and form.read is not read_track_list:
        return [genre for song in form.read(source).songs for genre in song.genres]
    if is_xml(source):
        return jmir.ace_classes(source, root_tag(source))
    try:
        table = TableReader(source, ["genre"], names={"genre": _TERM_HEADINGS})
        cells, commas = [term for (term,) in table], plain(table.headings["genre"]).endswith("s")
        cells = unmarked(source, cells) if table.width == 1 else cells
    except NoHeader:
        if (lines := read_list(source)) is None:
            raise
        # Among lines without a comma, "Stage, Screen" is one term.
        cells, commas = lines, all("," in line or ";" in line for line in lines)
    return [term for cell in cells for term, _ in split_tags(cell, commas=commas)]


def _distinct(source: Input, what: str, items: Iterable[T]) -> list[T]:
    distinct = list(dict.fromkeys(items))
    if not distinct:
        raise source.error(f"it holds no {what}.")
    for line in source.tally.lines():
        log.info("%s", line)
    return distinct
