import { isDeepStrictEqual } from 'node:util';

export class Watchers {
  #all = new Set();

  add(prefix, listener) {
    const watcher = { prefix, listener };
    this.#all.add(watcher);
    return () => this.#all.delete(watcher);
  }

  /** Call before the write, and call what it gives after. */
  prepare(keys, view) {
    const watched = [...keys].filter((key) => [...this.#all].some(({ prefix }) => key.startsWith(prefix)));
    const befores = watched.sort((a, b) => (a < b ? -1 : 1)).map((key) => ({ key, before: view.get(key) }));
    return () => {
      const changes = befores
        .map((change) => ({ ...change, after: view.get(change.key) }))
        .filter(({ before, after }) => !isDeepStrictEqual(before, after));
      for (const { prefix, listener } of this.#all) {
        const own = changes.filter(({ key }) => key.startsWith(prefix));
        if (own.length > 0) listener(own);
      }
    };
  }
}
