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
CREATE INDEX queries_by_state ON queries (source, kind, state, rank);

-- The requests counted against each quota since its last reset before `counted_at`.
CREATE TABLE quotas (
    source TEXT NOT NULL,
    period TEXT NOT NULL,
    counted_at REAL NOT NULL,
    used INTEGER NOT NULL,
    PRIMARY KEY (source, period)
) WITHOUT ROWID;

-- What must outlive a restart for a source to stay welcome.
CREATE TABLE standings (
    source TEXT PRIMARY KEY,
    last_sent REAL,                   -- NULL while a harvest runs, so also after a crash
    blocked_until REAL NOT NULL,
    reason TEXT NOT NULL
) WITHOUT ROWID;

-- Queries that a source may spend its budget on; many answers can point at the same one.
CREATE TABLE leads (
    origin INTEGER NOT NULL,
    query INTEGER,
    kind TEXT NOT NULL,
    key TEXT NOT NULL,
    args TEXT                         -- may hold a user's name, so NULL once it is not needed
);
CREATE INDEX leads_by_origin ON leads (origin, query);

-- What a query read but did not keep, for the report of a route's yield.
CREATE TABLE omissions (
    origin INTEGER NOT NULL,
    query INTEGER,
    reason TEXT NOT NULL,
    amount INTEGER NOT NULL
);
CREATE INDEX omissions_by_origin ON omissions (origin, query);
