CREATE TABLE queries (
    id INTEGER PRIMARY KEY,
    source TEXT NOT NULL,
    kind TEXT NOT NULL,
    key TEXT NOT NULL,
    args TEXT,                        -- JSON; whatever else the request needs
    rank INTEGER NOT NULL,            -- lowest first
    state TEXT NOT NULL DEFAULT 'pending',  -- or 'done', 'empty', 'not found', 'failed'
    note TEXT NOT NULL DEFAULT '',    -- why it failed, or a remark on its answer
    permanent INTEGER NOT NULL DEFAULT 0,   -- a failure that asking again will not mend
    answered_at REAL,
    fresh_until REAL,                 -- no refresh before this
    bytes INTEGER NOT NULL DEFAULT 0,
    UNIQUE (source, kind, key)
);
CREATE INDEX pending_queries ON queries (source, kind, rank) WHERE state = 'pending';

-- Requests counted against the current window of each quota.
CREATE TABLE quotas (
    source TEXT NOT NULL,
    period TEXT NOT NULL,
    ends_at REAL NOT NULL,
    used INTEGER NOT NULL,
    PRIMARY KEY (source, period)
) WITHOUT ROWID;

-- What must outlive a restart for a source to stay welcome.
CREATE TABLE standings (
    source TEXT PRIMARY KEY,
    last_sent REAL,                   -- NULL while a harvest runs, so also after a crash
    blocked_until REAL NOT NULL DEFAULT 0,
    reason TEXT NOT NULL DEFAULT ''
) WITHOUT ROWID;
