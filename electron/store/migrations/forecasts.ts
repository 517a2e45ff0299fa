export const FORECAST_TABLES = `
  -- One row a prompt: what was forecast before its first call, and what happened. No text is kept.
  CREATE TABLE forecasts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    session_id TEXT NOT NULL,
    prompt_key TEXT NOT NULL,
    prompt_index INTEGER NOT NULL,
    at INTEGER NOT NULL,
    project TEXT,
    model TEXT NOT NULL,
    -- 16-bit little-endian hashes of the prompt's opening words. Emptied with the session's content.
    words BLOB NOT NULL,
    -- Expected logarithms of calls, before and after adapting to this user.
    shipped_score REAL NOT NULL,
    score REAL NOT NULL,
    p10 INTEGER NOT NULL,
    p50 INTEGER NOT NULL,
    p90 INTEGER NOT NULL,
    calls INTEGER NOT NULL,
    finished INTEGER NOT NULL,
    -- When it was taken from a transcript. Null for a prompt that went through the proxy.
    seeded_at INTEGER,
    UNIQUE (session_id, prompt_key)
  ) STRICT;
  CREATE INDEX forecasts_finished ON forecasts (at) WHERE finished;
  CREATE INDEX forecasts_seeded ON forecasts (id) WHERE seeded_at IS NOT NULL;
`;
