-- What `counts` was asked for. A harvest derives the queries from these, so it can continue them.
CREATE TABLE count_jobs (
    origin INTEGER NOT NULL,
    key TEXT NOT NULL,                -- a later job with the same key replaces the earlier
    job TEXT NOT NULL,                -- JSON
    asked_at REAL NOT NULL,
    cancelled INTEGER NOT NULL DEFAULT 0,
    UNIQUE (origin, key)
);

-- The answer to a count's query, whose row holds the terms, the text sent and the date.
CREATE TABLE hit_counts (
    origin INTEGER NOT NULL,
    query INTEGER,
    counts BLOB NOT NULL,             -- zlib of int64, row by row for a block of terms × others
    exact INTEGER NOT NULL,
    pages BLOB                        -- int32 page ids, where the hits were listed
);
CREATE INDEX hit_counts_by_origin ON hit_counts (origin, query);
