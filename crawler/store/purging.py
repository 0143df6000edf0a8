"""Deleting one source's or one import's data, so that no trace of it stays on disk."""

import shutil
from contextlib import suppress
from pathlib import Path
from sqlite3 import OperationalError

from crawler.store.database import mark_changed, transaction, writing
from crawler.store.imports import import_lock, sweep
from crawler.store.origins import SOURCE, Origin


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
