"""Corrections from a sheet: the user's own, or an edited result of `classify` or `styles`."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from analysis.evidence import Evidence
from analysis.features import KINDS
from analysis.genres.arrays import GIVEN
from analysis.genres.styles import LEAST_SUBGENRE_CONFIDENCE, find_styles
from analysis.tags.corrections import Correction, corrections_of
from crawler.errors import BandkinError
from crawler.files.headings import headings
from crawler.files.inputs import PathLike
from crawler.files.table import TableReader
from crawler.files.values import split_tags
from crawler.progress import log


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

    if table.headings.keys() >= {"genre", "confidence"} and "closest" not in table.headings:
        log.warning("%s has no column `closest`, so every genre in it counts as yours.", file)
    is_list = "style" in table.headings
    shown = max(map(len, rows_of.values()), default=0) if is_list else 1
    written = []
    if table.headings.keys() & {"closest", "confidence"}:
        written = _own_answers(evidence, 0 if is_list else LEAST_SUBGENRE_CONFIDENCE)
    changes, answered = {}, {row.closest for rows in rows_of.values() for row in rows}
    for artist, rows in rows_of.items():
        genres = [] if all(map(_is_unedited, rows)) else _genres(rows, answered)
        styles = _items(row.style or row.subgenre for row in rows)
        if any(styles == answers[artist][:shown] for answers in written):
            styles = []
        change = Correction(genres, styles)
        if any(change) and change != corrections_of(evidence).get(artist):
            changes[artist] = change
    return changes


def _genres(rows: list[_Row], answered: set[str]) -> list[str]:
    """Commas part genres, but not within a label that `classify` answered with."""
    listed = (split_tags(row.genre, commas=row.genre not in answered) for row in rows)
    return list(dict.fromkeys(genre for genres in listed for genre, _ in genres))


def _is_unedited(row: _Row) -> bool:
    """`classify` repeats its genre in `closest`. Filling in an empty one is an edit in any case."""
    was_answered = row.status in ("", "classified", GIVEN)
    return not row.genre or (was_answered and row.genre == row.closest)


def _own_answers(evidence: Evidence, least: float) -> list[defaultdict[int, list[str]]]:
    """Each artist's styles as they are, and as they were before any correction."""
    kinds = [name for name, kind in KINDS.items() if kind.is_stored(evidence)]
    answers = []
    for corrected in (True, False) if corrections_of(evidence) else (True,):
        styles = find_styles(evidence, kinds, corrected=corrected)
        answers.append(defaultdict[int, list[str]](list))
        kept = styles.confidence >= least
        for artist, style in np.column_stack([styles.artist, styles.style])[kept].tolist():
            answers[-1][artist].append(styles.names[style])
    return answers


def _items(cells: Iterable[str]) -> list[str]:
    items = (item.strip() for cell in cells for item in re.split("[;,]", cell))
    return list(dict.fromkeys(filter(None, items)))
