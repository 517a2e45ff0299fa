export const LEDGER_TABLES = `
  -- started_at and last_at are the calls' own times, which a replay takes from the past. touched_at is the real time.
  CREATE TABLE sessions (
    id TEXT PRIMARY KEY,
    project TEXT,
    started_at INTEGER NOT NULL,
    last_at INTEGER NOT NULL,
    touched_at INTEGER NOT NULL,
    -- The main thread's latest answered turn, or the first call until there is one. Null before any call.
    shown_call INTEGER,
    has_content INTEGER NOT NULL DEFAULT 1,
    needs_repricing INTEGER NOT NULL DEFAULT 0,
    strategy TEXT,
    level TEXT
  ) STRICT;
  CREATE INDEX sessions_by_last_call ON sessions (last_at);
  CREATE INDEX sessions_by_touch ON sessions (touched_at);

  CREATE TABLE conversations (
    session_id TEXT NOT NULL,
    id TEXT NOT NULL,
    agent_type TEXT,
    first_prompt TEXT,
    model TEXT NOT NULL,
    PRIMARY KEY (session_id, id)
  ) STRICT;

  -- The dollar columns are null where a model that the call used has no price.
  CREATE TABLE calls (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    session_id TEXT NOT NULL,
    conversation_id TEXT NOT NULL,
    at INTEGER NOT NULL,
    day TEXT NOT NULL,
    kind TEXT NOT NULL,
    model TEXT NOT NULL,
    login TEXT NOT NULL,
    status INTEGER NOT NULL,
    input REAL NOT NULL,
    cache_read REAL NOT NULL,
    cache_write_5m REAL NOT NULL,
    cache_write_1h REAL NOT NULL,
    output REAL NOT NULL,
    extra_usage TEXT NOT NULL,
    price_factor REAL NOT NULL,
    -- JSON: each arm's tokens as an array, in the order of the five columns above.
    estimates TEXT NOT NULL,
    context_tokens REAL NOT NULL,
    baseline_context_tokens REAL NOT NULL,
    saved_tokens REAL NOT NULL,
    compressed_by_rule TEXT NOT NULL,
    strategy TEXT NOT NULL,
    level TEXT NOT NULL,
    action TEXT NOT NULL,
    reason TEXT NOT NULL,
    detail TEXT NOT NULL,
    refetch INTEGER NOT NULL,
    cache_miss INTEGER NOT NULL,
    cost_usd REAL,
    baseline_usd REAL,
    reads_usd REAL,
    writes_usd REAL,
    output_usd REAL,
    compression_usd REAL,
    lifetime_usd REAL,
    projection_usd REAL,
    would_save_usd REAL,
    restore_usd REAL
  ) STRICT;
  CREATE INDEX calls_by_session ON calls (session_id);

  -- The calls, added up as they are recorded, so that no report has to read them all.
  CREATE TABLE sums (
    session_id TEXT NOT NULL,
    day TEXT NOT NULL,
    model TEXT NOT NULL,
    calls INTEGER NOT NULL,
    unpriced_calls INTEGER NOT NULL,
    subscription_calls INTEGER NOT NULL,
    checkpoints INTEGER NOT NULL,
    refetches INTEGER NOT NULL,
    cache_misses INTEGER NOT NULL,
    input REAL NOT NULL,
    cache_read REAL NOT NULL,
    cache_write_5m REAL NOT NULL,
    cache_write_1h REAL NOT NULL,
    output REAL NOT NULL,
    saved_tokens REAL NOT NULL,
    cost_usd REAL NOT NULL,
    baseline_usd REAL NOT NULL,
    reads_usd REAL NOT NULL,
    writes_usd REAL NOT NULL,
    output_usd REAL NOT NULL,
    compression_usd REAL NOT NULL,
    lifetime_usd REAL NOT NULL,
    projection_usd REAL NOT NULL,
    would_save_usd REAL NOT NULL,
    PRIMARY KEY (session_id, day, model)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX sums_by_day ON sums (day);

  -- Every model that was billed for, also one that only worked beside the call's own.
  CREATE TABLE billed_models (
    model TEXT NOT NULL,
    session_id TEXT NOT NULL,
    calls INTEGER NOT NULL,
    PRIMARY KEY (model, session_id)
  ) STRICT, WITHOUT ROWID;

  CREATE TABLE incidents (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at INTEGER NOT NULL,
    kind TEXT NOT NULL,
    session_id TEXT,
    message TEXT NOT NULL,
    count INTEGER NOT NULL DEFAULT 1,
    dismissed INTEGER NOT NULL DEFAULT 0
  ) STRICT;

  CREATE TABLE chores (name TEXT PRIMARY KEY) STRICT;
  CREATE TABLE plan_meters (id INTEGER PRIMARY KEY CHECK (id = 1), meters TEXT NOT NULL) STRICT;
  CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
  CREATE TABLE prices (model TEXT PRIMARY KEY, price TEXT NOT NULL) STRICT;
  CREATE TABLE project_choices (project TEXT PRIMARY KEY, strategy TEXT, level TEXT) STRICT;
  CREATE TABLE pins (session_id TEXT NOT NULL, path TEXT NOT NULL, PRIMARY KEY (session_id, path)) STRICT;
`;
