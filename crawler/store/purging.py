"""Deleting a source's or an import's data without a trace, and taking artists off the list."""

import shutil
from contextlib import suppress
from pathlib import Path
from sqlite3 import OperationalError

from crawler.store.database import mark_changed, transaction, write_meta, writing
from crawler.store.imports import import_lock, sweep
from crawler.store.members import Member
from crawler.store.origins import SOURCE, Origin
from crawler.store.packing import pack_json
from crawler.store.queries import BACK_OF_THE_QUEUE


def purge_origins(state: Path, origins: list[Origin]) -> None:
    """Quota counts and blocks stay: they are about what was sent, not about what came back."""
    with writing(state) as db, import_lock(state):
        with transaction(db):
            for origin in origins:
                db.execute("UPDATE origins SET live = 0 WHERE id = ?", (origin.id,))
                if origin.kind == SOURCE:
                    db.execute("DELETE FROM queries WHERE source = ?", (origin.name,))
                    db.execute("DELETE FROM meta WHERE key = 'planned ' || ?", (origin.name,))
                if (origin.name, origin.kind) == ("musicbrainz", SOURCE):
                    db.execute(
                        "UPDATE members SET mbid = '', status = 'unresolved'"
                        " WHERE status IN ('resolved', 'chosen', 'not found')"
                    )
            mark_changed(db)
        shutil.rmtree(state / "cache" / "derived", ignore_errors=True)
        if any(origin.kind == "audio" for origin in origins):
            shutil.rmtree(state / "cache" / "audio", ignore_errors=True)
        sweep(db)
        with suppress(OperationalError):  # a reader keeps the log; it goes when the last one leaves
            db.execute("PRAGMA busy_timeout = 0")
            db.execute("PRAGMA wal_checkpoint(TRUNCATE)")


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
