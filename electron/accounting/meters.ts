// What a recorded call says of its account's limits.
import type { CallRecord } from '../../shared/calls.ts';
import { useOfCall } from '../core/cost/costs.ts';
import type { MeterReport } from '../core/cost/meter-report.ts';
import { isPlausible, metersAfter } from '../core/cost/meters.ts';
import { NO_USE } from '../core/cost/plan.ts';
import { noteUseOfPlan, type StoredAccount } from '../store/accounts.ts';
import { keepMeters, readKeptMeters } from '../store/meters.ts';
import { learnFromCall } from '../store/plans.ts';
import { readCatalog } from '../store/prices.ts';
import type { Db } from '../store/store.ts';

/** A call on a plan counts against its window also where its reply carried no meter. */
export function followMeters(
  db: Db,
  account: StoredAccount,
  call: CallRecord,
  { meters: reported = [], isExtraUsage }: Partial<MeterReport>,
  now: number,
): void {
  const readings = reported.filter(isPlausible);
  if (readings.length === 0 && call.currency !== 'plan') return;
  noteUseOfPlan(db, account.id, now);
  const kept = readKeptMeters(db, account.id);
  const meters = readings.length > 0 ? metersAfter(kept, readings, now) : kept;
  if (meters !== kept) keepMeters(db, account.id, meters);
  if (isExtraUsage) return;
  const use = useOfCall(call, readCatalog(db), account.startingWeights.write)?.used ?? NO_USE;
  learnFromCall(db, account, { meters, read: meters.filter((meter) => !kept.includes(meter)) }, use);
}
