export const STEERING_TABLES = `
  -- The choice from before the projection switch was moved: a strategy, or 'inherit'.
  ALTER TABLE sessions ADD COLUMN switched_from TEXT;

  -- A session that the user deleted may still be open. It is known by a hash of its id.
  CREATE TABLE deleted_sessions (key TEXT PRIMARY KEY, at INTEGER NOT NULL, strategy TEXT, level TEXT) STRICT;

  CREATE TABLE past_work (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    made_at INTEGER NOT NULL,
    basis TEXT NOT NULL,
    report TEXT NOT NULL
  ) STRICT;
`;
