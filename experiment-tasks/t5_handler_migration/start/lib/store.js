export class NotFound extends Error {}

export class Store {
  audited = [];

  constructor(tables) {
    this.tables = tables;
  }

  /** Rejects with NotFound if there is no such row. */
  async get(table, id) {
    if (!Object.hasOwn(this.tables[table], id)) throw new NotFound(`${table}/${id}`);
    return structuredClone(this.tables[table][id]);
  }

  /** Replaces the whole row, and resolves to nothing. */
  async put(table, row) {
    this.tables[table][row.id] = structuredClone(row);
  }

  /** Rejects with NotFound if there is no such row. */
  async remove(table, id) {
    await this.get(table, id);
    delete this.tables[table][id];
  }

  /** Every row, archived or not, in no set order. */
  async all(table) {
    return structuredClone(Object.values(this.tables[table]));
  }

  audit(name) {
    this.audited.push(name);
  }
}
