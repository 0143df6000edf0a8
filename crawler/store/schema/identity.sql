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
    UNIQUE (key, given_mbid, hint)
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

-- The artists that a name key can mean.
CREATE TABLE candidates (
    origin INTEGER NOT NULL,
    query INTEGER,
    key TEXT NOT NULL,
    mbid TEXT NOT NULL,
    name TEXT NOT NULL,
    description TEXT NOT NULL,
    closeness INTEGER NOT NULL,       -- 0 by name, 1 by alias, 2 loosely
    tag_votes INTEGER NOT NULL
);
CREATE INDEX candidates_by_origin ON candidates (origin, query);
CREATE INDEX candidates_by_key ON candidates (key);

CREATE TABLE popularity (
    origin INTEGER NOT NULL,
    query INTEGER,
    mbid TEXT NOT NULL,
    listeners INTEGER NOT NULL,
    listens INTEGER NOT NULL
);
CREATE INDEX popularity_by_origin ON popularity (origin, query);

-- An artist's own Wikipedia article, as Wikidata links it.
CREATE TABLE articles (
    origin INTEGER NOT NULL,
    query INTEGER,
    mbid TEXT NOT NULL,
    language TEXT NOT NULL,
    title TEXT NOT NULL
);
CREATE INDEX articles_by_origin ON articles (origin, query);

-- A service answered for another name than the one asked for.
CREATE TABLE corrections (
    origin INTEGER NOT NULL,
    query INTEGER,
    asked TEXT NOT NULL,
    returned TEXT NOT NULL
);
CREATE INDEX corrections_by_origin ON corrections (origin, query);

-- MusicBrainz's list of genres.
CREATE TABLE genre_names (
    origin INTEGER NOT NULL,
    query INTEGER,
    name TEXT NOT NULL
);
CREATE INDEX genre_names_by_origin ON genre_names (origin, query);
