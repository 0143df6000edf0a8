"""A copy of the database that may be published, and a store made from such a copy.

Only the tables named here are copied, so a new one stays at home until it has been considered.
"""

import shutil
import sqlite3
from collections.abc import Callable, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

from crawler.atomic import partial_beside
from crawler.errors import BandkinError
from crawler.names import name_key
from crawler.store.database import (
    DATABASE_NAME,
    connect,
    snapshot,
    transaction,
    upgrade,
    version_of,
)
from crawler.store.imports import import_lock
from crawler.store.locks import harvest_lock
from crawler.store.members import removed_keys
from crawler.store.origins import SOURCE, Origin, tables_with

SHARED_STORE = "evidence.db"
# Names of users, paths, and what this machine has sent.
NEVER_SHARED = (
    "leads",
    "tracks",
    "import_files",
    "album_genres",
    "quotas",
    "throttles",
    "discogs_artists",
)
DECISIONS = ("members", "user_labels", "same_as", "cluster_names", "count_tables")
# Their rows go where their origin does.
EVIDENCE = (
    *("credits", "tags", "similar", "playlists", "listens", "documents", "count_jobs"),
    *("hit_counts", "candidates", "aliases", "redirects", "popularity", "articles"),
    *("corrections", "genre_names", "omissions", "artist_facts", "catalogued", "dumps"),
)
# The keys and arguments of these queries lead to ListenBrainz's users.
_ABOUT_FANS = "kind IN ('listeners', 'fan artists', 'fan playlists', 'more playlists', 'playlist')"
_SCRUBBED = {
    "playlists": {"key": "'playlist ' || rowid", "title": "public_title(title)"},
    "listens": {"listener": "listener_number(origin, listener)"},
    "documents": {"key": "public_key(id)"},
    "count_tables": {"settings": "public_settings(settings)"},
    "dumps": {"downloaded": "0"},
    "queries": {
        "key": f"iif({_ABOUT_FANS} AND kind != 'listeners', id, key)",
        "args": f"iif({_ABOUT_FANS}, NULL, args)",
        "fresh_until": f"iif({_ABOUT_FANS}, 9e999, fresh_until)",
        "state": f"iif({_ABOUT_FANS} AND state IN ('pending', 'failed'), 'done', state)",
        "note": "iif(state = 'failed', '', note)",
    },
}


def write_shared(
    db: sqlite3.Connection,
    path: Path,
    origins: list[Origin],
    scrubbers: Mapping[str, Callable[[Any], str | bool]],
) -> None:
    """Copy the decisions and these origins' rows, with nothing that names a person or a path.

    The origins are stored as given. `scrubbers` are the functions `public_…` of `_SCRUBBED`, and
    `is_in_collection` for the id of a corrected artist.
    Every row keeps its place in the order of reading, so the answers are the same.
    """
    ids = ", ".join(str(origin.id) for origin in origins)
    sources = ", ".join(f"'{origin.name}'" for origin in origins if origin.kind == SOURCE)
    listeners = sorted(
        db.execute(f"SELECT DISTINCT origin, listener FROM listens WHERE origin IN ({ids})")
    )
    numbers = {
        key: f"listener {n:0{len(str(len(listeners)))}}" for n, key in enumerate(listeners, 1)
    }
    db.create_function("listener_number", 2, lambda *key: numbers[key])
    for name, scrubber in scrubbers.items():
        db.create_function(name, 1, scrubber)
    conditions = dict.fromkeys(DECISIONS, "true") | dict.fromkeys(EVIDENCE, f"origin IN ({ids})")
    slips = _unlisted_and_unknown(db, ids)
    # A query's key is a name's, or that and a language.
    db.create_function("is_slip", 1, lambda key: key in slips or key.rpartition(" ")[0] in slips)
    conditions["queries"] = (
        f"source IN ({sources}) AND answered_at IS NOT NULL"
        " AND (state = 'done' OR key IN (SELECT key FROM members) OR NOT is_slip(key))"
    )
    conditions["user_labels"] = "is_in_collection(artist_id)"
    conditions["meta"] = "key LIKE 'removed %' AND NOT is_slip(value)"

    with closing(sqlite3.connect(path, isolation_level=None)) as copy:
        copy.execute("PRAGMA secure_delete = ON")
        upgrade(copy, path)
        copy.execute("PRAGMA journal_mode = OFF")  # one plain file, which opens in any folder
        with transaction(copy):
            copy.execute("UPDATE meta SET value = ''")  # the random id, salt and revision
            copy.executemany(
                f"INSERT INTO origins ({', '.join(Origin._fields)}, live)"
                f" VALUES ({'?, ' * len(Origin._fields)}1)",
                (origin._replace(revision=0) for origin in origins),
            )
            for table, condition in conditions.items():
                _copy_rows(db, copy, table, _SCRUBBED.get(table, {}), condition)
        copy.execute("VACUUM")


def _unlisted_and_unknown(db: sqlite3.Connection, origin_ids: str) -> set[str]:
    """Keys of names that were removed, or are on another list, and that no shared evidence has.

    Added by mistake, they may be anything.
    """
    keys = removed_keys(db).union(key for (key,) in db.execute("SELECT key FROM main.members"))
    keys.difference_update(key for (key,) in db.execute("SELECT key FROM members"))
    if keys:
        credits = db.execute(f"SELECT name FROM credits WHERE origin IN ({origin_ids})")
        keys.difference_update(name_key(name) for (name,) in credits)
    return keys


def _copy_rows(
    db: sqlite3.Connection,
    copy: sqlite3.Connection,
    table: str,
    scrubbed: Mapping[str, str],
    condition: str,
) -> None:
    columns = [row[1] for row in copy.execute(f"PRAGMA table_info({table})")]
    values = ", ".join(scrubbed.get(column, f'"{column}"') for column in columns)
    rows = db.execute(f"SELECT {values} FROM {table} WHERE {condition}")
    copy.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(columns))})", rows)


def restore_shared(path: Path, state: Path) -> None:
    """Make `state`, which must hold nothing, a store with the contents of a shared copy."""
    with harvest_lock(state), import_lock(state):
        with snapshot(state) as db:
            kept = ("origins", *DECISIONS, *tables_with(db, "origin"))
            if any(db.execute(f"SELECT 1 FROM {table} LIMIT 1").fetchone() for table in kept):
                raise BandkinError(
                    f"{state} holds data already. Work in another folder, or set another `state`."
                )
        with partial_beside(state / DATABASE_NAME) as draft:
            draft.mkdir()
            shutil.copyfile(path, draft / DATABASE_NAME)
            _check_schema(draft / DATABASE_NAME, shown=path)
            with closing(connect(draft)) as db:
                db.execute("PRAGMA journal_mode = WAL")
                with transaction(db):
                    db.execute("UPDATE origins SET revision = random()")
                    db.execute(
                        "UPDATE meta SET value = lower(hex(randomblob(16)))"
                        " WHERE key IN ('id', 'salt', 'revision')"
                    )
            (draft / DATABASE_NAME).replace(state / DATABASE_NAME)


def _check_schema(path: Path, *, shown: Path) -> None:
    """The file is a stranger's: it may have no trigger, view or table that bandkin did not make."""
    parts = "SELECT type, name FROM sqlite_master ORDER BY 1, 2"
    with (
        closing(sqlite3.connect(path)) as db,
        closing(sqlite3.connect(":memory:", isolation_level=None)) as model,
    ):
        try:
            upgrade(model, shown, to=version_of(db, shown) or 1)
            sound = db.execute(parts).fetchall() == model.execute(parts).fetchall()
            sound = sound and db.execute("PRAGMA quick_check").fetchone() == ("ok",)
        except sqlite3.DatabaseError:
            sound = False
    if not sound:
        raise BandkinError(f"{shown} is not a database that bandkin published. Fetch it again.")
