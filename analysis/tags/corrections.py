"""The user's own genres and styles for artists, which overrule the evidence."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from analysis.evidence import Evidence, per_evidence
from analysis.table import Table
from analysis.tags.vocabulary import tag_key
from crawler.identity.artists import Artists
from crawler.names import artist_id, name_key
from crawler.store.database import writing
from crawler.store.user_labels import UserLabels, read_user_labels, replace_user_labels


class Correction(NamedTuple):
    """The main genre comes first. An empty list leaves that part to the evidence."""

    genres: Sequence[str] = ()
    styles: Sequence[str] = ()


@per_evidence
def corrections_of(evidence: Evidence) -> dict[int, Correction]:
    """By artist of the collection. Where two spellings became one artist, the later one holds."""
    found = {
        artist: Correction(row.genres, row.styles)
        for row in read_user_labels(evidence.db)
        if (artist := _artist_of(evidence.artists, row)) is not None
    }
    return dict(sorted(found.items()))


def store_corrections(
    evidence: Evidence, changes: Mapping[int, Correction], *, forget: bool = False
) -> None:
    """Store corrections by artist, all or none. Evidence opened after this honours them.

    An empty part keeps what was stored for it before, unless `forget` is true.
    """
    artists, before = evidence.artists, {} if forget else corrections_of(evidence)
    new = []
    for artist, change in changes.items():
        old = before.get(artist, Correction())
        genres = _distinct(change.genres or old.genres)
        styles = _distinct(change.styles or old.styles)
        if genres or styles:
            new.append(UserLabels(artists.names[artist], artists.ids[artist], genres, styles))
    stored = read_user_labels(evidence.db)
    replaced = [row.artist_id for row in stored if _artist_of(artists, row) in changes]
    if new or replaced:
        with writing(evidence.config.state) as db:
            replace_user_labels(db, replaced, new)


def corrections_table(evidence: Evidence) -> Table:
    """A row for each genre and each style, in the form that `correct --from` reads."""
    artists, corrections = evidence.artists, corrections_of(evidence)
    rows = [
        (artists.names[artist], genre, style, artists.ids[artist])
        for artist, (genres, styles) in corrections.items()
        for genre, style in [*((g, None) for g in genres), *((None, s) for s in styles)]
    ]
    names = ("artist", "genre", "style", "artist_id")
    return Table("corrections", {name: [row[n] for row in rows] for n, name in enumerate(names)})


def corrected_ids(evidence: Evidence) -> set[str]:
    """The ids under which the corrections of the collection's artists are stored."""
    rows = read_user_labels(evidence.db)
    return {row.artist_id for row in rows if _artist_of(evidence.artists, row) is not None}


def _artist_of(artists: Artists, row: UserLabels) -> int | None:
    found = artists.matches(row.artist_id)
    # An id that told namesakes apart must not pass to the other one by way of the name.
    if not found and row.artist_id == artist_id(name_key(row.name)):
        found = artists.matches(row.name)
    return found[0] if len(found) == 1 else None


def _distinct(labels: Sequence[str]) -> list[str]:
    by_key: dict[str, str] = {}
    for label in labels:
        by_key.setdefault(tag_key(label), " ".join(label.split()))
    return list(by_key.values())
