// SQLite zeroes a deleted row, but not the copies that it left behind when it moved that row between pages. Only writing
// the whole file anew removes those. That takes time, so the need for it is stored, and outlasts a postponement or a kill.
import { dataPaths } from '../install/data-folder.ts';
import { RewritingError } from './problems.ts';
import type { Db, Store } from './store.ts';
import { isQuick } from './whole-file.ts';

export function oweRewrite(db: Db): void {
  db.prepare("INSERT OR IGNORE INTO chores VALUES ('rewrite')").run();
}

export function isRewriteOwed(db: Db): boolean {
  return db.prepare("SELECT 1 FROM chores WHERE name = 'rewrite'").get() !== undefined;
}

export function isRewriteQuick({ dataDir }: Store): boolean {
  return isQuick(dataPaths(dataDir).database);
}

/** False where another process is reading, which keeps the old pages on disk. */
export function rewriteIfOwed(store: Store): Promise<boolean> {
  return aroundRewrites(store, async () => {
    if (!store.read(isRewriteOwed)) return true;
    return store.rewrite((db) => db.prepare("DELETE FROM chores WHERE name = 'rewrite'").run());
  });
}

/** For work that can wait and can be repeated: where a rewrite refuses it a write, it starts again after that rewrite. */
export async function aroundRewrites<T>(store: Store, work: () => Promise<T>): Promise<T> {
  for (;;) {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof RewritingError)) throw error;
      await store.rewritten();
    }
  }
}
