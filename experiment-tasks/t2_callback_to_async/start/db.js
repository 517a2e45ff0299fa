export function createDb(tables) {
  return {
    get(table, id, callback) {
      setImmediate(() => {
        const row = tables[table]?.[id];
        if (row) callback(null, row);
        else callback(new Error(`No ${table} row ${id}`));
      });
    },
  };
}
