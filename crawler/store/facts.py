"""What sources say about who an artist is, beside the evidence proper."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from crawler.store.dumps import LIVE, STATISTICS, find_dump
from crawler.store.packing import packs_plainly

Db = sqlite3.Connection


class Closeness(IntEnum):
    """How a candidate's spelling matches the name that was asked for."""

    NAME = 0
    ALIAS = 1
    LOOSE = 2


@packs_plainly("candidates")
class Candidate(NamedTuple):
    key: str
    mbid: str
    name: str
    description: str
    closeness: int
    tag_votes: int


@packs_plainly("aliases")
class Alias(NamedTuple):
    mbid: str
    name: str


@packs_plainly("redirects")
class Redirect(NamedTuple):
    old: str
    new: str


@packs_plainly("popularity")
class Popularity(NamedTuple):
    mbid: str
    listeners: int
    listens: int


@packs_plainly("artist_facts")
class ArtistFacts(NamedTuple):
    key: str  # a MusicBrainz id, or else a name key
    type: str
    country: str
    first_year: int | None
    last_year: int | None


@packs_plainly("articles")
class Article(NamedTuple):
    mbid: str
    language: str
    title: str


@packs_plainly("corrections")
class Correction(NamedTuple):
    asked: str
    returned: str


@packs_plainly("genre_names")
class GenreName(NamedTuple):
    name: str


def candidates(db: Db) -> dict[str, list[Candidate]]:
    """By name key."""
    found = defaultdict(list)
    for row in db.execute(f"SELECT DISTINCT {', '.join(Candidate._fields)} FROM candidates"):
        found[row[0]].append(Candidate._make(row))
    return dict(found)


def listeners(db: Db) -> dict[str, int]:
    """The listeners of the members and candidates, by MusicBrainz id, where they are known.

    The statistics dump covers everyone: an id that it lacks has none.
    """
    rows = db.execute(
        "SELECT mbid, coalesce(max(listeners), 0)"
        " FROM (SELECT mbid FROM candidates UNION SELECT mbid FROM members WHERE mbid != '')"
        f" LEFT JOIN (SELECT * FROM popularity WHERE +{LIVE}) USING (mbid)"
        " GROUP BY mbid HAVING count(listeners) OR ?",
        (find_dump(db, STATISTICS) is not None,),
    )
    return dict(rows)


def all_listeners(db: Db) -> tuple[dict[str, int], int | None]:
    """The listeners by MusicBrainz id, and those of any other id.

    The service counts more listeners than its dump does, so the two are never mixed.
    """
    name, others = (STATISTICS, 0) if find_dump(db, STATISTICS) else ("listenbrainz", None)
    rows = db.execute(
        "SELECT mbid, listeners FROM origins o JOIN popularity ON origin = o.id"
        " WHERE live AND name = ?",
        (name,),
    )
    return dict(rows), others


def artist_facts(db: Db) -> Iterator[ArtistFacts]:
    """A source's before an import's, and of one source the latest answer first."""
    rows = db.execute(
        "SELECT f.key, type, country, first_year, last_year FROM artist_facts f"
        " JOIN origins o ON o.id = f.origin LEFT JOIN queries q ON q.id = f.query"
        " WHERE o.live ORDER BY o.kind != 'source', q.answered_at DESC"
    )
    return map(ArtistFacts._make, rows)


def articles(db: Db, language: str) -> dict[str, str]:
    """The title of each MusicBrainz id's article in one edition of Wikipedia."""
    query = "SELECT mbid, min(title) FROM articles WHERE language = ? GROUP BY mbid"
    return dict(db.execute(query, (language,)))


def corrections(db: Db) -> list[tuple[str, str, str]]:
    """The source, the name asked for and the name that it answered for."""
    return db.execute(
        "SELECT DISTINCT o.name, asked, returned FROM corrections"
        " JOIN origins o ON o.id = origin ORDER BY asked, returned"
    ).fetchall()


def genre_names(db: Db) -> set[str]:
    return {name for (name,) in db.execute("SELECT name FROM genre_names")}


def candidate_ids(db: Db) -> set[str]:
    return {mbid for (mbid,) in db.execute("SELECT mbid FROM candidates")}


def contested_ids(db: Db) -> list[str]:
    """The candidates of every name that has several."""
    rows = db.execute(
        f"SELECT DISTINCT mbid FROM candidates WHERE key IN ({_CONTESTED}) ORDER BY 1"
    )
    return [mbid for (mbid,) in rows]


def keys_awaiting_popularity(db: Db) -> set[str]:
    """The names with several candidates, not all of whose audiences are known yet."""
    if find_dump(db, STATISTICS):
        return set()
    rows = db.execute(
        f"SELECT key FROM candidates WHERE key IN ({_CONTESTED})"
        " AND mbid NOT IN (SELECT mbid FROM popularity)"
    )
    return {key for (key,) in rows}


def keys_of_namesakes(db: Db) -> set[str]:
    """The names that several artists bear."""
    rows = db.execute(
        "SELECT key FROM candidates WHERE closeness = 0"
        " GROUP BY key HAVING count(DISTINCT mbid) > 1"
    )
    return {key for (key,) in rows}


def tagged_ids(db: Db, source: str) -> set[str]:
    """The MusicBrainz ids for which a source has given tags."""
    rows = db.execute(
        "SELECT c.mbid FROM origins o JOIN tags t ON t.origin = o.id"
        " JOIN credits c ON c.id = t.credit WHERE (o.name, o.kind) = (?, 'source')",
        (source,),
    )
    return {mbid for (mbid,) in rows}


_CONTESTED = "SELECT key FROM candidates GROUP BY key HAVING count(DISTINCT mbid) > 1"
