const FIVE_HOURS = `'id', 'fiveHour', 'name', '5-hour', 'lengthMs', 18000000, 'family', NULL`;
const WEEK = `'id', 'weekly', 'name', 'weekly', 'lengthMs', 604800000, 'family', NULL`;
const STARTING_WEIGHTS = `'{"read":0.011,"write":1.25,"output":5}'`;

/** One set of meters was kept, and goes to the account that was used last. The others get meters that have reset. */
const meter = (id: string, kind: string): string => `
  json_object(${kind},
    'utilization', coalesce(latest.meters ->> '$.${id}.utilization', 0),
    'resetsAt', iif(latest.meters ->> '$.${id}' IS NULL, 0, latest.meters ->> '$.${id}.resetsAt'),
    'readAt', coalesce(latest.meters ->> '$.readAt', seen_at))`;

const use = (name: string, from: string | null): [string, string][] =>
  ['written', 'read', 'output'].map((part) => [`${name}_${part}`, from ? `${from}_${part}` : '0']);

// biome-ignore format: a list reads better as a block
const COPIED = [
  'input', 'cache_read', 'cache_write_5m', 'cache_write_1h', 'output', 'saved_tokens', 'cost_usd', 'baseline_usd',
  'reads_usd', 'writes_usd', 'output_usd', 'compression_usd', 'lifetime_usd', 'projection_usd', 'would_save_usd',
];

/** Each column of `sums`, with what a call adds to it. Repricing then divides a plan's saving among the layers. */
const SUMS: [column: string, ofCall: string][] = [
  ['calls', '1'],
  ['unpriced_calls', 'cost_usd IS NULL'],
  ['subscription_calls', "login = 'subscription'"],
  ['checkpoints', "action = 'cut'"],
  ['refetches', 'refetch'],
  ['cache_misses', 'cache_miss'],
  ...COPIED.map((column): [string, string] => [column, column]),
  ...use('used', 'used'),
  ...use('compression', null),
  ...use('lifetime', null),
  ...use('projection', 'saved'),
  ...use('would_save', 'would_save'),
];

const sumsTable = (table: string, key: string[]): string => `
  CREATE TABLE ${table} (
    ${key.map((column) => `${column} TEXT NOT NULL`).join(', ')},
    ${SUMS.map(([column]) => `${column} REAL NOT NULL`).join(', ')},
    PRIMARY KEY (${key.join(', ')})
  ) STRICT, WITHOUT ROWID;
  INSERT INTO ${table} SELECT ${key.join(', ')}, ${SUMS.map(([, ofCall]) => `total(${ofCall})`).join(', ')}
  FROM calls GROUP BY ${key.join(', ')};`;

export const ACCOUNT_TABLES = `
  -- An id is a salted hash, or the client's own id for calls that name no account. The weights and what was learnt are JSON.
  CREATE TABLE accounts (
    id TEXT PRIMARY KEY,
    client TEXT NOT NULL,
    starting_weights TEXT NOT NULL,
    learnt TEXT,
    -- Its latest call on a plan. Null where it has made none.
    seen_at INTEGER,
    -- The hash of the account that unnamed calls turned out to belong to.
    alias TEXT
  ) STRICT;
  INSERT INTO accounts (id, client, starting_weights, learnt, seen_at)
  SELECT iif(account = 'default', 'claude', account), 'claude', ${STARTING_WEIGHTS},
    json_object('weights', estimate -> 'weights', 'ranges', estimate -> 'ranges', 'windows', estimate -> 'windows',
      'sizes', json_object('fiveHour', estimate -> 'fiveHourLimit', 'weekly', estimate -> 'weeklyLimit')),
    seen_at
  FROM plan_accounts ORDER BY seen_at;
  INSERT OR IGNORE INTO accounts (id, client, starting_weights, learnt, seen_at)
  SELECT 'claude', 'claude', ${STARTING_WEIGHTS}, NULL,
    (SELECT CAST(meters ->> 'readAt' AS INTEGER) FROM plan_meters WHERE NOT EXISTS (SELECT 1 FROM plan_accounts))
  WHERE EXISTS (SELECT 1 FROM calls) OR EXISTS (SELECT 1 FROM plan_meters);
  DROP TABLE plan_accounts;
  CREATE TEMP VIEW last_account AS SELECT id FROM accounts ORDER BY seen_at DESC LIMIT 1;

  ALTER TABLE plan_meters RENAME TO latest;
  CREATE TABLE plan_meters (account TEXT PRIMARY KEY, meters TEXT NOT NULL) STRICT;
  INSERT INTO plan_meters
  SELECT accounts.id, json_array(${meter('fiveHour', FIVE_HOURS)}, ${meter('weekly', WEEK)})
  FROM accounts LEFT JOIN latest ON accounts.id IN last_account WHERE seen_at IS NOT NULL;
  DROP TABLE latest;

  ALTER TABLE plan_windows RENAME TO five_hour_windows;
  CREATE TABLE plan_windows (
    account TEXT NOT NULL,
    meter TEXT NOT NULL,
    resets_at INTEGER NOT NULL,
    readings TEXT NOT NULL,
    PRIMARY KEY (account, meter, resets_at)
  ) STRICT, WITHOUT ROWID;
  INSERT INTO plan_windows
  SELECT iif(account = 'default', 'claude', account), 'fiveHour', resets_at, readings FROM five_hour_windows;
  DROP TABLE five_hour_windows;

  -- Calls did not name their account, and were all weighed by the one that was used last.
  ALTER TABLE calls ADD COLUMN client TEXT NOT NULL DEFAULT 'claude';
  ALTER TABLE calls ADD COLUMN account TEXT NOT NULL DEFAULT 'claude';
  ALTER TABLE sessions ADD COLUMN client TEXT NOT NULL DEFAULT 'claude';
  ALTER TABLE sessions ADD COLUMN account TEXT;
  UPDATE calls SET account = (SELECT id FROM last_account)
  WHERE (currency = 'plan' OR login = 'subscription') AND account NOT IN last_account;
  UPDATE sessions SET account = (SELECT account FROM calls WHERE session_id = sessions.id ORDER BY id DESC LIMIT 1);
  DROP VIEW last_account;

  -- The calls, added up as they are recorded, so that no report has to read them all.
  DROP TABLE sums;
  ${sumsTable('sums', ['session_id', 'day', 'model', 'account', 'currency'])}
  ${sumsTable('conversation_sums', ['session_id', 'conversation_id', 'account', 'currency'])}
  CREATE INDEX sums_by_day ON sums (day);
  UPDATE sessions SET needs_repricing = 1
  WHERE id IN (SELECT session_id FROM calls WHERE currency = 'plan' OR extra_usage != '[]');
  -- The saved_ and would_save_ parts of plan use in calls are no longer written. Dropping each would rewrite every call.
`;
