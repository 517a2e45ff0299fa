export const DELETION_TABLES = `
  ALTER TABLE deleted_sessions ADD COLUMN switched_from TEXT;

  -- A hash of the id of each session that was sent in a changed form, and whose journal has been deleted since.
  CREATE TABLE lost_journals (key TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;
`;
