/** Calls back with `(error, row)`. A missing row is `null`, not an error. */
export function fetchRow(db, table, id, callback) {
  setImmediate(() => callback(null, structuredClone(db[table]?.[id] ?? null)));
}

/** Merges `changes` into the row, and calls back with the whole new row. */
export function patchRow(db, table, id, changes, callback) {
  db[table][id] = { ...db[table][id], ...changes };
  fetchRow(db, table, id, callback);
}

/** Calls back with whether the row was there. */
export function dropRow(db, table, id, callback) {
  const existed = id in db[table];
  delete db[table][id];
  setImmediate(() => callback(null, existed));
}

/** Calls back with the rows, sorted by id, without the archived ones. */
export function listRows(db, table, callback) {
  const rows = Object.values(db[table]).filter((row) => !row.archived);
  rows.sort((a, b) => a.id.localeCompare(b.id));
  setImmediate(() => callback(null, rows));
}
