export const QUOTE_COLUMN = `
  -- What its next request would be billed, as JSON. Null where that is not known, and for a subagent that has finished.
  ALTER TABLE conversations ADD COLUMN quote TEXT;
`;
