"""Deleting a source's or an import's data without a trace, and taking artists off the list."""

import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from sqlite3 import Connection, OperationalError

from crawler.store.database import mark_changed, transaction, write_meta, writing
from crawler.store.imports import delete_hidden_origins, import_lock
from crawler.store.members import Member
from crawler.store.origins import SOURCE, tables_with
from crawler.store.packing import pack_json
from crawler.store.queries import BACK_OF_THE_QUEUE

# Their readers pass over a hidden origin, so they can be emptied a little at a time.
_LARGE_TABLES = ("credits", "tags", "similar", "playlists", "listens", "documents", "tracks")


def purge_name(state: Path, name: str, *, then: Callable[[Connection], None]) -> list[str]:
    """Delete every origin of this name, and what an interrupted purge left; returns their kinds.

    `then` runs once they are hidden and before they are gone, so a second try repeats it.
    Quota counts and blocks stay: they are about what was sent, not about what came back.
    """
    with writing(state) as db, import_lock(state):
        with transaction(db):
            origins = db.execute("SELECT id, kind FROM origins WHERE name = ?", (name,)).fetchall()
            for origin, kind in origins:
                _hide(db, origin, name, kind)
        then(db)
        kinds = sorted({kind for _, kind in origins})
        if origins:
            shutil.rmtree(state / "cache" / "derived", ignore_errors=True)
        if "audio" in kinds:
            shutil.rmtree(state / "cache" / "audio", ignore_errors=True)
        delete_hidden_origins(db)
        with suppress(OperationalError):  # a reader keeps the log; it goes when the last one leaves
            db.execute("PRAGMA busy_timeout = 0")
            db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    return kinds


def _hide(db: Connection, origin: int, name: str, kind: str) -> None:
    """After this transaction no answer shows the origin, however far its deletion gets."""
    db.execute("UPDATE origins SET live = 0 WHERE id = ?", (origin,))
    for table in set(tables_with(db, "origin")).difference(_LARGE_TABLES):
        db.execute(f"DELETE FROM {table} WHERE origin = ?", (origin,))
    if kind == SOURCE:
        db.execute("DELETE FROM queries WHERE source = ?", (name,))
        db.execute("DELETE FROM meta WHERE key = 'planned ' || ?", (name,))
    if (name, kind) == ("musicbrainz", SOURCE):
        db.execute(
            "UPDATE members SET mbid = '', status = 'unresolved'"
            " WHERE status IN ('resolved', 'chosen', 'not found')"
        )
    mark_changed(db)


def remove_members(state: Path, members: list[Member]) -> None:
    """Their unasked queries go too. What was fetched stays, so adding them again costs nothing."""
    with writing(state) as db, transaction(db):
        ids = pack_json([member.id for member in members])
        # The rank says whose query it is; the key guards against a rank that means something else.
        db.execute(
            "DELETE FROM queries WHERE id IN (SELECT q.id FROM queries q JOIN members m"
            " ON m.id = q.rank & :rank_bits WHERE m.id IN (SELECT value FROM json_each(:ids))"
            " AND q.answered_at IS NULL"
            " AND (instr(q.key, m.key) OR instr(q.key, nullif(m.mbid, ''))))",
            {"ids": ids, "rank_bits": BACK_OF_THE_QUEUE - 1},
        )
        db.execute("DELETE FROM members WHERE id IN (SELECT value FROM json_each(?))", (ids,))
        db.execute("DELETE FROM meta WHERE key LIKE 'planned %'")
        for member in members:
            write_meta(db, f"removed {member.key}", member.key)
        mark_changed(db)
