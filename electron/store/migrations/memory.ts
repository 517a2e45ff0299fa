export const MEMORY_TABLES = `
  CREATE TABLE journal (
    id INTEGER PRIMARY KEY,
    session_id TEXT NOT NULL,
    conversation_id TEXT NOT NULL,
    anchor TEXT NOT NULL,
    kind TEXT NOT NULL,
    data TEXT NOT NULL
  ) STRICT;
  CREATE INDEX journal_by_conversation ON journal (session_id, conversation_id);
  CREATE INDEX journal_by_anchor ON journal (anchor);

  -- A note that belongs to no conversation has '' for both ids.
  CREATE TABLE notes (
    session_id TEXT NOT NULL,
    conversation_id TEXT NOT NULL,
    name TEXT NOT NULL,
    data TEXT NOT NULL,
    PRIMARY KEY (session_id, conversation_id, name)
  ) STRICT;
`;
