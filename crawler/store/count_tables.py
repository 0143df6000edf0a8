"""The tables that `counts` gave, kept as their settings so that they can be made again."""

import os
import sqlite3
import time
from pathlib import Path
from typing import Any

import orjson

from crawler.store.database import DATABASE_NAME, transaction, writing


def save_count_table(state: Path, key: str, settings: dict[str, Any]) -> None:
    """A read-only state folder still answers, and remembers nothing."""
    paths = (state, state / DATABASE_NAME)
    if any(path.exists() and not os.access(path, os.W_OK) for path in paths):
        return
    values = (key, orjson.dumps(settings).decode(), time.time())
    with writing(state) as db, transaction(db):
        db.execute("REPLACE INTO count_tables VALUES (?, ?, ?)", values)


def count_table_settings(db: sqlite3.Connection) -> list[dict[str, Any]]:
    """The latest first."""
    rows = db.execute("SELECT settings FROM count_tables ORDER BY asked_at DESC")
    return [orjson.loads(settings) for (settings,) in rows]
