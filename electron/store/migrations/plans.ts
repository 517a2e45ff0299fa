const USE_COLUMNS = ['used', 'saved', 'would_save'].flatMap((arm) =>
  ['written', 'read', 'output'].map((part) => `${arm}_${part}`),
);

const added = (table: string, columns: readonly string[]): string =>
  columns.map((column) => `ALTER TABLE ${table} ADD COLUMN ${column} REAL NOT NULL DEFAULT 0;`).join('\n');

export const PLAN_TABLES = `
  ALTER TABLE calls ADD COLUMN currency TEXT NOT NULL DEFAULT 'list';
  ${added('calls', [...USE_COLUMNS, 'web_searches', 'held_tokens', 'baseline_compacted', 'uncut_cached_until'])}
  ${added('sums', [...USE_COLUMNS, 'plan_calls', 'plan_cost_usd', 'plan_baseline_usd'])}

  -- Any bearer token used to count as a subscription. Stored meters show that there really was one.
  UPDATE calls SET held_tokens = baseline_context_tokens,
    currency = iif(login = 'subscription' AND EXISTS (SELECT 1 FROM plan_meters), 'plan', 'list');
  UPDATE sessions SET needs_repricing = 1 WHERE id IN (SELECT session_id FROM calls WHERE currency = 'plan');

  -- An account is a salted hash. Its estimate and each window's readings are JSON.
  CREATE TABLE plan_salt (id INTEGER PRIMARY KEY CHECK (id = 1), salt TEXT NOT NULL) STRICT;
  CREATE TABLE plan_accounts (account TEXT PRIMARY KEY, estimate TEXT NOT NULL, seen_at INTEGER NOT NULL) STRICT;
  CREATE TABLE plan_windows (
    account TEXT NOT NULL,
    resets_at INTEGER NOT NULL,
    readings TEXT NOT NULL,
    PRIMARY KEY (account, resets_at)
  ) STRICT, WITHOUT ROWID;
`;
