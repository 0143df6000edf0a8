CREATE TABLE meta (key TEXT PRIMARY KEY, value) WITHOUT ROWID;
-- `revision` grows with every change of evidence or identity; derived caches are keyed by it.
INSERT INTO meta VALUES
    ('revision', 0), ('id', lower(hex(randomblob(8)))), ('salt', lower(hex(randomblob(16))));

-- Where evidence came from: a source, or one import. An import stays hidden until it is whole.
CREATE TABLE origins (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    kind TEXT NOT NULL,               -- 'source', or what was imported: 'tags', 'playlists'…
    location TEXT NOT NULL DEFAULT '',
    checksum TEXT NOT NULL DEFAULT '',
    licence TEXT NOT NULL DEFAULT '',
    updated_at REAL NOT NULL,
    revision INTEGER NOT NULL DEFAULT 0,
    bytes INTEGER NOT NULL DEFAULT 0, -- metered for sources whose terms cap storage
    live INTEGER NOT NULL
);
CREATE UNIQUE INDEX origins_by_name ON origins (name, kind) WHERE live;

-- A spelling as one origin gave it. Evidence points here, never at an artist.
CREATE TABLE credits (
    id INTEGER PRIMARY KEY,
    origin INTEGER NOT NULL,
    name TEXT NOT NULL,
    mbid TEXT NOT NULL,
    UNIQUE (origin, name, mbid)
);

-- In each table below, `query` is the query that fetched the row, or NULL for an import.
-- A BLOB is a packed little-endian array: int32 for credits and positions, else float32.
CREATE TABLE tags (
    origin INTEGER NOT NULL,
    query INTEGER,
    credit INTEGER NOT NULL,
    track TEXT NOT NULL,              -- empty for the artist's own tags
    tags TEXT NOT NULL,               -- a JSON array
    weights BLOB                      -- NULL where only the order is known
);
CREATE INDEX tags_by_origin ON tags (origin, query);

CREATE TABLE similar (
    origin INTEGER NOT NULL,
    query INTEGER,
    credit INTEGER NOT NULL,
    neighbours BLOB NOT NULL,
    scores BLOB NOT NULL
);
CREATE INDEX similar_by_origin ON similar (origin, query);

CREATE TABLE playlists (
    origin INTEGER NOT NULL,
    query INTEGER,
    key TEXT NOT NULL,
    title TEXT NOT NULL,
    length INTEGER NOT NULL,
    credits BLOB NOT NULL,
    positions BLOB,                   -- NULL for 0, 1, 2…
    titles TEXT                       -- a JSON array
);
CREATE INDEX playlists_by_origin ON playlists (origin, query);

CREATE TABLE listens (
    origin INTEGER NOT NULL,
    query INTEGER,
    listener TEXT NOT NULL,
    credits BLOB NOT NULL,
    plays BLOB NOT NULL
);
CREATE INDEX listens_by_origin ON listens (origin, query);

CREATE TABLE documents (
    id INTEGER PRIMARY KEY,
    origin INTEGER NOT NULL,
    query INTEGER,
    key TEXT NOT NULL,
    title TEXT NOT NULL,
    about INTEGER,                    -- a credit
    text TEXT NOT NULL
);
CREATE INDEX documents_by_origin ON documents (origin, query);

CREATE TABLE tracks (
    origin INTEGER NOT NULL,
    query INTEGER,
    path TEXT NOT NULL,
    credit INTEGER NOT NULL,
    title TEXT NOT NULL,
    genre TEXT NOT NULL
);
CREATE INDEX tracks_by_origin ON tracks (origin, query);
