import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { dataPaths } from '../../electron/install/data-folder.ts';
import { answer } from '../../electron/lab/mock/steps.ts';
import { readAll, sources } from '../support/chores.ts';
import { startStage } from '../support/stage.ts';

test('`constant` makes a checkpoint on every call, and stores only a few of them', async () => {
  const stage = await startStage({ settings: { strategy: 'constant' } });
  const files = sources('module', 30, 500);
  await stage.turn(stage.client({ files }), 'Read.', [...readAll('/work/app', files), answer('Read.')]);
  const db = new Database(dataPaths(stage.dataDir).database, { readonly: true });
  const stored = db.prepare("SELECT count(*) FROM journal WHERE kind = 'checkpoint'").pluck().get();
  db.close();
  expect(stage.cuts().length).toBeGreaterThan(25);
  expect(stored).toBeLessThanOrEqual(4);
});
