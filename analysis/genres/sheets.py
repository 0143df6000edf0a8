"""Corrections from a sheet: the user's own, or an edited result of `classify` or `styles`."""

from collections import defaultdict
from typing import NamedTuple

from analysis.evidence import Evidence
from analysis.features import KINDS
from analysis.genres.arrays import GIVEN
from analysis.genres.styles import find_styles
from analysis.tags import tag_key
from analysis.tags.corrections import Correction, corrections_of
from crawler.errors import BandkinError
from crawler.files.headings import headings
from crawler.files.inputs import PathLike
from crawler.files.table import TableReader

LIST_SEPARATOR = ";"


class _Row(NamedTuple):
    genre: str
    style: str
    subgenre: str
    closest: str
    status: str
    confidence: str


_HEADINGS = {role: headings(role) for role in _Row._fields} | {
    "genre": headings("genre, genres, genre name, main genre, label, class, category"),
    "style": headings("style, styles"),
    "subgenre": headings("subgenre, subgenres"),
    "artist_id": headings("artist id, mbid"),
}


def read_corrections(evidence: Evidence, file: PathLike) -> dict[int, Correction]:
    """What the sheet says of each artist, less the answers that bandkin itself wrote there."""
    table = TableReader(file, ["artist"], list(_HEADINGS), names=_HEADINGS)
    if not table.headings.keys() & {"genre", "style", "subgenre"}:
        raise table.source.error("it needs a column `genre` or `style` beside `artist`.")
    rows_of: defaultdict[int, list[_Row]] = defaultdict(list)
    for name, *cells, id_ in table:
        try:
            artist = evidence.artists.find(id_ if id_ and evidence.artists.matches(id_) else name)
        except BandkinError as error:
            raise table.error(f"{error} Nothing was stored.") from None
        rows_of[artist].append(_Row(*cells))

    is_result = bool(table.headings.keys() & {"closest", "confidence"})
    present = _present_styles(evidence) if is_result else {}
    most_rows = max(map(len, rows_of.values()), default=0)
    changes = {}
    for artist, rows in rows_of.items():
        genres = _items(*(row.genre for row in rows))
        if all(_is_unedited(row) for row in rows):
            genres = []
        styles = _items(*(row.style or row.subgenre for row in rows))
        shown = present.get(artist, [])[: most_rows if "style" in table.headings else 1]
        if list(dict.fromkeys(map(tag_key, styles))) == list(map(tag_key, shown)):
            styles = []
        change = Correction(genres, styles)
        if any(change) and change != corrections_of(evidence).get(artist):
            changes[artist] = change
    return changes


def _is_unedited(row: _Row) -> bool:
    """`classify` repeats its genre in `closest`. Filling in an empty one is an edit in any case."""
    was_answered = row.status in ("", "classified", GIVEN)
    return not row.genre or (was_answered and row.genre == row.closest)


def _present_styles(evidence: Evidence) -> dict[int, list[str]]:
    styles = find_styles(evidence, [name for name, k in KINDS.items() if k.is_stored(evidence)])
    present = defaultdict(list)
    for artist, style in zip(styles.artist.tolist(), styles.style.tolist(), strict=True):
        present[artist].append(styles.names[style])
    return present


def _items(*cells: str) -> list[str]:
    items = (item.strip() for cell in cells for item in cell.split(LIST_SEPARATOR))
    return [item for item in items if item]
