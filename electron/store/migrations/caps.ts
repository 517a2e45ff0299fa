export const CAP_TABLES = `
  -- The user's own caps are under the project ''. They are JSON.
  CREATE TABLE caps (project TEXT PRIMARY KEY, caps TEXT NOT NULL) STRICT;
  CREATE TABLE cap_lifts (session_id TEXT PRIMARY KEY, lift TEXT NOT NULL) STRICT;

  -- How hard a meter pressed when it was last looked at, in the window that ends at resets_at.
  CREATE TABLE cap_pressure (
    account TEXT NOT NULL,
    meter TEXT NOT NULL,
    resets_at INTEGER,
    pressure INTEGER NOT NULL,
    PRIMARY KEY (account, meter)
  ) STRICT;

  -- One row for each turn that the mod told of, capped or not: what was asked for, what was sent, and its calls' sum.
  CREATE TABLE turns (
    id INTEGER PRIMARY KEY,
    session_id TEXT NOT NULL,
    conversation_id TEXT NOT NULL,
    -- The same for a typed prompt, its subagents, and the turns that their reports start.
    prompt TEXT NOT NULL,
    is_lifted INTEGER NOT NULL,
    agent_type TEXT,
    at INTEGER NOT NULL,
    ended_at INTEGER,
    asked_model TEXT NOT NULL,
    asked_effort TEXT,
    sent_model TEXT NOT NULL,
    sent_effort TEXT,
    outcome TEXT,
    -- The caps on trial, in words, where the trial's lot decided the outcome.
    trial TEXT,
    failed_edits INTEGER NOT NULL DEFAULT 0,
    interrupted INTEGER NOT NULL DEFAULT 0,
    -- Null until it has a call.
    account TEXT,
    currency TEXT,
    calls INTEGER NOT NULL DEFAULT 0,
    input REAL NOT NULL DEFAULT 0,
    cache_read REAL NOT NULL DEFAULT 0,
    cache_write_5m REAL NOT NULL DEFAULT 0,
    cache_write_1h REAL NOT NULL DEFAULT 0,
    output REAL NOT NULL DEFAULT 0
  ) STRICT;
  CREATE INDEX turns_by_conversation ON turns (session_id, conversation_id, at);
  CREATE INDEX lowered_turns ON turns (at) WHERE outcome = 'lowered';
  CREATE INDEX turns_on_trial ON turns (session_id) WHERE trial IS NOT NULL;
`;
