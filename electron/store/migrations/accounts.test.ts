import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, onTestFinished, test } from 'vitest';
import { throwawayFolder } from '../../../test/support/folders.ts';
import { connect } from '../database.ts';
import { historyTotals } from '../history.ts';
import { repriceNextSession } from '../ledger.ts';
import { listAccounts } from '../meters.ts';
import { planFinder } from '../plans.ts';

const RELEASED = join(import.meta.dirname, '../../../test/fixtures/releases/0.2.0/plateau.db');

test('two learnt accounts, the meters and the plan use of 0.2.0 are all kept', () => {
  const path = join(throwawayFolder(), 'plateau.db');
  copyFileSync(RELEASED, path);
  const old = new Sqlite(path);
  old.exec(`
    INSERT INTO plan_accounts SELECT 'abc', json_set(estimate, '$.fiveHourLimit', 20, '$.weeklyLimit', 200), seen_at + 1 FROM plan_accounts;
    UPDATE plan_accounts SET estimate = json_set(estimate, '$.fiveHourLimit', 7, '$.weights.read', 0.05) WHERE account = 'default'`);
  const useOf = (name) => `total(${name}_written + 0.011 * ${name}_read + 5 * ${name}_output) AS ${name}`;
  const { used, saved } = old.prepare(`SELECT ${useOf('used')}, ${useOf('saved')} FROM sums`).get();
  const { readAt } = JSON.parse(old.prepare('SELECT meters FROM plan_meters').pluck().get());
  old.close();

  const db = connect(path);
  onTestFinished(() => db.close());
  expect(listAccounts(db, readAt).accounts).toMatchObject([
    { id: 'abc', meters: [{ id: 'weekly', utilization: 0.5 }] },
  ]);
  expect(planFinder(db)('claude')).toEqual({
    weights: { read: 0.05, write: 1.25, output: 5 },
    limits: [{ id: 'fiveHour', name: '5-hour', size: 7 }],
  });
  const plan = {
    use: expect.closeTo(used, 9),
    baselineUse: expect.closeTo(used + saved, 9),
    fiveHourLimit: expect.closeTo(20),
    weeklyLimit: expect.closeTo(200),
  };
  expect(used).toBeGreaterThan(0);
  expect(historyTotals(db, {}).plan).toMatchObject(plan);
  expect(repriceNextSession(db)).toBe(true);
  expect(historyTotals(db, {}).plan).toMatchObject(plan);
});
