export const STEERING_TABLES = `
  -- The choice from before the projection switch was moved: a strategy, or 'inherit'.
  ALTER TABLE sessions ADD COLUMN switched_from TEXT;

  -- A session that the user deleted may still be open. It is known by a hash of its id.
  CREATE TABLE deleted_sessions (key TEXT PRIMARY KEY, at INTEGER NOT NULL, strategy TEXT, level TEXT) STRICT;

  ALTER TABLE calls ADD COLUMN ending TEXT;
  ALTER TABLE calls ADD COLUMN via TEXT;

  -- One row a prompt in which a checkpoint was made or withheld. A prompt that never finished was interrupted.
  CREATE TABLE trial_prompts (
    session_id TEXT NOT NULL,
    key TEXT NOT NULL,
    at INTEGER NOT NULL,
    withheld INTEGER NOT NULL,
    currency TEXT NOT NULL,
    calls INTEGER NOT NULL,
    cost REAL NOT NULL,
    rereads INTEGER NOT NULL,
    failed_edits INTEGER NOT NULL,
    forgone REAL NOT NULL,
    finished INTEGER NOT NULL,
    PRIMARY KEY (session_id, key)
  ) STRICT;

  CREATE TABLE past_work (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    made_at INTEGER NOT NULL,
    basis TEXT NOT NULL,
    report TEXT NOT NULL
  ) STRICT;
`;
