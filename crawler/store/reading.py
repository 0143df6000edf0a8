"""Reading evidence back, one origin at a time, as it was packed."""

import sqlite3
import struct
from collections.abc import Iterator

Db = sqlite3.Connection


def credits(db: Db) -> Iterator[tuple[int, str, str]]:
    """Id, name and MusicBrainz id of every visible credit."""
    return db.execute(
        "SELECT id, name, mbid FROM credits WHERE origin IN (SELECT id FROM origins WHERE live)"
    )


def public_credits(db: Db) -> list[int]:
    """The ids of the visible credits, but for those of sets that were imported as private."""
    rows = db.execute(
        "SELECT id FROM credits WHERE origin IN (SELECT id FROM origins WHERE live AND NOT private)"
    )
    return [id_ for (id_,) in rows]


def last_credit(db: Db) -> int:
    return int(db.execute("SELECT coalesce(max(id), 0) FROM credits").fetchone()[0])


def aliases(db: Db) -> Iterator[tuple[str, str]]:
    """MusicBrainz id and a spelling that a source confirms for it."""
    return db.execute("SELECT DISTINCT mbid, name FROM aliases ORDER BY mbid, name")


def redirects(db: Db) -> dict[str, str]:
    """The surviving id of each merged one."""
    return dict(db.execute("SELECT old, new FROM redirects"))


def has_rows(db: Db, table: str, origin: int) -> bool:
    found = db.execute(f"SELECT 1 FROM {table} WHERE origin = ? LIMIT 1", (origin,))
    return found.fetchone() is not None


def tags(db: Db, origin: int, *, of_tracks: bool) -> Iterator[tuple[int, str, bytes | None]]:
    """Credit, JSON array of tags, and packed weights; without ListenBrainz's duplicates."""
    return db.execute(
        "SELECT credit, tags, weights FROM tags WHERE origin = ? AND (track != '') = ?"
        f" AND credit NOT IN ({_DUPLICATE_CREDITS})",
        (origin, of_tracks),
    )


def similar(db: Db, origin: int) -> Iterator[tuple[int, bytes, bytes]]:
    """Credit, packed neighbours and packed scores."""
    return db.execute("SELECT credit, neighbours, scores FROM similar WHERE origin = ?", (origin,))


def scored_neighbours(db: Db, origin: int) -> Iterator[tuple[int, dict[int, float]]]:
    """`similar` unpacked: a credit, and the score of each of its neighbours' credits."""
    for credit, neighbours, scores in similar(db, origin):
        size = len(scores) // 4
        unpacked = struct.unpack(f"<{size}i", neighbours), struct.unpack(f"<{size}f", scores)
        yield credit, dict(zip(*unpacked, strict=True))


def playlist_entries(db: Db, origin: int) -> Iterator[tuple[bytes, bytes | None, int]]:
    """Packed credits, packed positions and the original length."""
    return db.execute(
        f"SELECT credits, positions, length FROM playlists WHERE origin = ? {_PLAYLIST_ORDER}",
        (origin,),
    )


def playlist_texts(db: Db, origin: int) -> Iterator[tuple[str, str, str | None]]:
    """Key, title and JSON array of track titles, in the order of `playlist_entries`."""
    return db.execute(
        f"SELECT key, title, titles FROM playlists WHERE origin = ? {_PLAYLIST_ORDER}", (origin,)
    )


def listens(db: Db, origin: int) -> Iterator[tuple[str, bytes, bytes]]:
    """Listener, packed credits and packed plays."""
    return db.execute("SELECT listener, credits, plays FROM listens WHERE origin = ?", (origin,))


def documents(db: Db, origin: int) -> Iterator[tuple[int, str, int | None, str]]:
    """Id, title, the credit it is about, and text."""
    return db.execute("SELECT id, title, about, text FROM documents WHERE origin = ?", (origin,))


def document(db: Db, document_id: int) -> tuple[str, str]:
    """Title and text."""
    query = "SELECT title, text FROM documents WHERE id = ?"
    title, text = db.execute(query, (document_id,)).fetchone()
    return title, text


def tracks(db: Db, origin: int) -> Iterator[tuple[str, int, str, str]]:
    """Path, credit, title and the file's own genre tag."""
    return db.execute(
        "SELECT path, credit, title, genre FROM tracks WHERE origin = ? ORDER BY path", (origin,)
    )


# The order of the index, so it costs no sort.
_PLAYLIST_ORDER = "ORDER BY query, rowid"
# ListenBrainz's tags are MusicBrainz's, so an artist that has both counts them once.
_DUPLICATE_CREDITS = """
SELECT c.id FROM origins o JOIN credits c ON c.origin = o.id
WHERE (o.name, o.kind) = ('listenbrainz', 'source') AND c.mbid IN (
    SELECT c.mbid FROM origins o JOIN credits c ON c.origin = o.id
    WHERE (o.name, o.kind) = ('musicbrainz', 'source'))
"""
