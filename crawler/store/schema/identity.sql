-- The collection. With `aliases` and `redirects` it is the map from credits to artists.
CREATE TABLE members (
    id INTEGER PRIMARY KEY,           -- the order of adding, and of harvesting
    name TEXT NOT NULL,
    key TEXT NOT NULL,
    given_mbid TEXT NOT NULL,
    aliases TEXT NOT NULL,            -- the user's own, a JSON array
    hint TEXT NOT NULL,
    mbid TEXT NOT NULL,               -- given, resolved or settled; else empty
    status TEXT NOT NULL,
    UNIQUE (key, given_mbid)
);

-- Spellings that a source confirms for an id.
CREATE TABLE aliases (
    origin INTEGER NOT NULL,
    query INTEGER,
    mbid TEXT NOT NULL,
    name TEXT NOT NULL
);
CREATE INDEX aliases_by_origin ON aliases (origin, query);

-- Ids that MusicBrainz has merged into others.
CREATE TABLE redirects (
    origin INTEGER NOT NULL,
    query INTEGER,
    old TEXT NOT NULL,
    new TEXT NOT NULL
);
CREATE INDEX redirects_by_origin ON redirects (origin, query);
