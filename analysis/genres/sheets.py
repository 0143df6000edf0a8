"""Corrections from a sheet: the user's own, or an edited result of `classify` or `styles`."""

from collections import defaultdict

from analysis.evidence import Evidence
from analysis.tags import tag_key
from analysis.tags.corrections import Correction
from crawler.errors import BandkinError
from crawler.files.headings import headings
from crawler.files.inputs import PathLike
from crawler.files.table import TableReader

_HEADINGS = {
    "genre": headings("genre, genres, genre name, main genre, label, class, category"),
    "style": headings("style, styles"),
    "subgenre": headings("subgenre, subgenres"),
    "artist_id": headings("artist id, mbid"),
    "closest": headings("closest"),
}
LIST_SEPARATOR = ";"


def read_corrections(evidence: Evidence, file: PathLike) -> dict[int, Correction]:
    """What the sheet says of each artist, less the answers that bandkin itself wrote there."""
    table = TableReader(file, ["artist"], list(_HEADINGS), names=_HEADINGS)
    if not table.headings.keys() & {"genre", "style", "subgenre"}:
        raise table.source.error("it needs a column `genre` or `style` beside `artist`.")
    genres: defaultdict[int, list[str]] = defaultdict(list)
    styles: defaultdict[int, list[str]] = defaultdict(list)
    for name, genre, style, subgenre, id_, closest in table:
        try:
            artist = evidence.artists.find(id_ if id_ and evidence.artists.matches(id_) else name)
        except BandkinError as error:
            raise table.error(f"{error} Nothing was stored.") from None
        if tag_key(genre) != tag_key(closest):
            genres[artist] += _items(genre)
        styles[artist] += _items(style or subgenre)
    return {a: Correction(genres[a], styles[a]) for a in styles if genres[a] or styles[a]}


def _items(cell: str) -> list[str]:
    return [item for item in map(str.strip, cell.split(LIST_SEPARATOR)) if item]
