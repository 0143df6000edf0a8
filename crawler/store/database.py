"""Opening the database: its version, its migrations and its transactions."""

import hashlib
import os
import sqlite3
from collections.abc import Collection, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from crawler.errors import BandkinError

DATABASE_NAME = "bandkin.db"
APPLICATION_ID = 0x626B696E  # "bkin"
BUSY_SECONDS = 60

# MIGRATIONS[n] is the SQL that takes version n + 1 to n + 2. The files in schema/ stay at
# version 1, so a new database passes through every migration, as an old one does.
MIGRATIONS: list[str] = [
    """
    -- The genres and styles that the user gave. A row outlives its artist's removal.
    CREATE TABLE user_labels (
        name TEXT NOT NULL,
        artist_id TEXT NOT NULL UNIQUE,
        genres TEXT NOT NULL,         -- a JSON array, the main one first
        styles TEXT NOT NULL          -- a JSON array
    );
    """,
    """
    -- What publishing needs to know of an import.
    ALTER TABLE origins ADD credit TEXT NOT NULL DEFAULT '';
    ALTER TABLE origins ADD private INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE origins ADD named INTEGER NOT NULL DEFAULT 0;  -- by the user, not after a path
    -- Revisions were counters, which a restored backup rewinds.
    UPDATE meta SET value = random() WHERE key = 'revision';
    UPDATE origins SET revision = random();
    """,
    """
    -- A pause keeps its start, so that it keeps its length when the clock is corrected.
    ALTER TABLE standings RENAME TO throttles;
    ALTER TABLE throttles ADD blocked_at REAL NOT NULL DEFAULT 0;
    UPDATE throttles SET blocked_at = coalesce(last_sent, blocked_until - 86400)
    WHERE blocked_until > 0;

    CREATE TABLE artist_facts (
        origin INTEGER NOT NULL,
        query INTEGER,
        key TEXT NOT NULL,            -- a MusicBrainz id, or else a name key
        type TEXT NOT NULL,
        country TEXT NOT NULL,
        first_year INTEGER,
        last_year INTEGER
    );
    CREATE INDEX artist_facts_by_origin ON artist_facts (origin, query);
    CREATE INDEX popularity_by_mbid ON popularity (mbid);

    -- The artists that the local catalogue answered for, and whether they link to Wikidata.
    CREATE TABLE catalogued (
        origin INTEGER NOT NULL,
        query INTEGER,
        mbid TEXT NOT NULL,
        in_wikidata INTEGER NOT NULL
    );
    CREATE INDEX catalogued_by_origin ON catalogued (origin, query);

    -- The dump that an origin's rows came from.
    CREATE TABLE dumps (
        origin INTEGER NOT NULL,
        query INTEGER,
        name TEXT NOT NULL,
        title TEXT NOT NULL,
        made_at REAL,                 -- NULL if the file does not say
        licence TEXT NOT NULL,
        downloaded INTEGER NOT NULL   -- by bandkin, which may then refresh it
    );

    -- Discogs' masters summed by artist, kept to be joined again when the catalogue changes.
    CREATE TABLE discogs_artists (
        origin INTEGER NOT NULL,
        query INTEGER,
        discogs_id INTEGER NOT NULL,
        name TEXT NOT NULL,
        styles TEXT NOT NULL,         -- a JSON object: genre or style to the number of masters
        first_year INTEGER,
        last_year INTEGER
    );
    CREATE INDEX discogs_artists_by_origin ON discogs_artists (origin, query);
    """,
    """
    -- The files of an imported set, so that none is stored twice.
    CREATE TABLE import_files (
        origin INTEGER NOT NULL,
        path TEXT NOT NULL,
        digest TEXT NOT NULL,
        options TEXT NOT NULL         -- how it was read, a JSON object
    );
    CREATE INDEX import_files_by_origin ON import_files (origin);
    -- An import finds the sets that it replaces without reading them all.
    CREATE INDEX origins_by_kind_and_name ON origins (kind, name);
    CREATE INDEX origins_by_location ON origins (kind, location);
    CREATE INDEX hidden_origins ON origins (id) WHERE NOT live;
    -- Spellings that the user declared to be one artist.
    CREATE TABLE same_as (
        key TEXT PRIMARY KEY,
        name TEXT NOT NULL,
        artist TEXT NOT NULL          -- the spelling that stands for it
    ) WITHOUT ROWID;
    """,
    """
    -- How `counts` was last called for each table, so that exports and the report give the same.
    CREATE TABLE count_tables (
        key TEXT PRIMARY KEY,         -- the key of its jobs, and their sources
        settings TEXT NOT NULL,       -- JSON
        asked_at REAL NOT NULL
    );
    """,
    """
    -- The user's names for clusters. A name follows its members when the clusters change.
    CREATE TABLE cluster_names (
        name TEXT NOT NULL,
        is_broad INTEGER NOT NULL,
        members TEXT NOT NULL         -- a JSON array of [artist id, name]
    );
    """,
    """
    -- Added by `grow`, and never named by the user.
    ALTER TABLE members ADD grown INTEGER NOT NULL DEFAULT 0;
    """,
    """
    -- The genres that the user chose for an album in a sheet of `retag`.
    CREATE TABLE album_genres (
        artist TEXT NOT NULL,         -- name keys
        album TEXT NOT NULL,
        had TEXT NOT NULL,            -- a JSON array: its genres when the user chose
        genres TEXT NOT NULL,         -- a JSON array; an empty one leaves the tags as they are
        PRIMARY KEY (artist, album, had)
    ) WITHOUT ROWID;
    """,
]


def connect(state: Path) -> sqlite3.Connection:
    """Open the database in the folder `state` for writing; create or migrate it as needed."""
    state.mkdir(parents=True, exist_ok=True)
    path = state / DATABASE_NAME
    db = sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None)
    try:
        if version_of(db, path) <= len(MIGRATIONS):
            upgrade(db, path)
        # With WAL this survives any crash of the process, and a power cut cannot corrupt it.
        db.execute("PRAGMA synchronous = NORMAL")
        db.execute("PRAGMA secure_delete = ON")  # forgotten names and purged rows leave no trace
    except BaseException:
        db.close()
        raise
    return db


@contextmanager
def writing(state: Path) -> Iterator[sqlite3.Connection]:
    """A connection for changes, each of which belongs in a `transaction`."""
    with explained_errors(state), closing(connect(state)) as db:
        yield db


@contextmanager
def snapshot(state: Path, members: Collection[int] | None = None) -> Iterator[sqlite3.Connection]:
    """A read-only view that a running harvest or import does not change. It creates no file.

    With `members`, a list of their ids, it looks as if the others had been removed.
    """
    with explained_errors(state), closing(_connect_for_reading(state)) as db:
        if members is not None:  # a temporary view hides the table of its name
            ids = ", ".join(map(str, sorted(members)))
            db.execute(
                f"CREATE TEMP VIEW members AS SELECT * FROM main.members WHERE id IN ({ids})"
            )
        db.execute("PRAGMA query_only = ON")
        db.execute("BEGIN")
        revision(db)  # the snapshot starts at the first read
        yield db


def _connect_for_reading(state: Path) -> sqlite3.Connection:
    path = state / DATABASE_NAME
    if not path.exists():
        db = sqlite3.connect(":memory:", isolation_level=None)
    elif os.access(state, os.W_OK) and os.access(path, os.W_OK):
        return connect(state)
    else:
        # Without a log nobody is writing, and SQLite must be told not to make one.
        mode = "mode=ro" if Path(f"{path}-wal").exists() else "immutable=1"
        stored = sqlite3.connect(
            f"{path.absolute().as_uri()}?{mode}", uri=True, isolation_level=None
        )
        with ExitStack() as opened:
            opened.callback(stored.close)
            if version_of(stored, path) > len(MIGRATIONS):
                opened.pop_all()
                return stored
            db = sqlite3.connect("", isolation_level=None)  # a temporary file
            stored.backup(db)
    upgrade(db, path)
    return db


@contextmanager
def transaction(db: sqlite3.Connection) -> Iterator[None]:
    """Commit the block whole or not at all. Keep it short: other writers wait."""
    db.execute("BEGIN IMMEDIATE")
    with db:
        yield


def mark_changed(db: sqlite3.Connection, origin: int | None = None) -> None:
    """Say that visible evidence or identities changed, which makes derived caches stale.

    A revision is random: a counter would repeat itself after a backup is restored.
    """
    db.execute("UPDATE meta SET value = random() WHERE key = 'revision'")
    db.execute(
        "UPDATE origins SET revision = random(), updated_at = strftime('%s') WHERE id = ?",
        (origin,),
    )


def revision(db: sqlite3.Connection) -> str:
    """A text that differs whenever the evidence, the identities or a snapshot's members do."""
    views = db.execute("SELECT sql FROM sqlite_temp_master").fetchall()
    parts = (read_meta(db, "id"), read_meta(db, "revision"), views)
    return hashlib.blake2b(repr(parts).encode(), digest_size=12).hexdigest()


def read_meta(db: sqlite3.Connection, key: str) -> str:
    row = db.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchone()
    return str(row[0]) if row else ""


def write_meta(db: sqlite3.Connection, key: str, value: str) -> None:
    db.execute("REPLACE INTO meta VALUES (?, ?)", (key, value))


@contextmanager
def explained_errors(state: Path) -> Iterator[None]:
    """Turn the failures of the disk or the file into messages; leave bugs as they are."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        remedy = _REMEDIES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
        if remedy is None:
            raise
        raise BandkinError(f"{state / DATABASE_NAME}: {error}. {remedy}") from error


_NO_ROOM = "Free some disk space and run the command again; what was stored is safe."
_NO_ACCESS = "Check that you may write to the file and its folder."
_DAMAGED = "Restore it from a backup, or move it away to start afresh."
_REMEDIES = {
    sqlite3.SQLITE_FULL: _NO_ROOM,
    sqlite3.SQLITE_IOERR: _NO_ROOM,
    sqlite3.SQLITE_READONLY: _NO_ACCESS,
    sqlite3.SQLITE_CANTOPEN: _NO_ACCESS,
    sqlite3.SQLITE_BUSY: "Close the program that is writing to it and run the command again.",
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: _DAMAGED,
}


def version_of(db: sqlite3.Connection, path: Path) -> int:
    owner, version, tables = db.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master)"
        " FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if tables and owner != APPLICATION_ID:
        raise BandkinError(f"{path} is not a bandkin database. Set `state` to another folder.")
    if version > len(MIGRATIONS) + 1:
        raise BandkinError(
            f"{path} was written by a newer bandkin (schema {version}; this one reads up to"
            f" {len(MIGRATIONS) + 1}). Upgrade bandkin to open it; it has not been changed."
        )
    return int(version)


def upgrade(db: sqlite3.Connection, path: Path, to: int | None = None) -> None:
    """Bring the schema to a version, by default the latest."""
    schema = sorted(Path(__file__).with_name("schema").glob("*.sql"))
    steps = ["\n".join(file.read_text("utf-8") for file in schema), *MIGRATIONS][:to]
    db.execute("PRAGMA journal_mode = WAL")
    with transaction(db):
        # Read again under the write lock: another process may have got here first.
        for step in steps[version_of(db, path) :]:
            for statement in _statements(step):
                db.execute(statement)
        db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        db.execute(f"PRAGMA user_version = {len(steps)}")


def _statements(script: str) -> Iterator[str]:
    # executescript would commit the transaction that makes an upgrade atomic.
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
