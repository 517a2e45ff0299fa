// What the proxy and the engine tell the ledger. It runs beside a reply, so nothing here throws.
import type { Topic } from '../../shared/api/events.ts';
import type { CallRecord, Incident } from '../../shared/calls.ts';
import { callRecordSchema } from '../../shared/calls.ts';
import { promptTokens } from '../../shared/usage.ts';
import { type KnownPlan, knownPlan } from '../../shared/plan.ts';
import { messageOf } from '../base/user-error.ts';
import { CLAUDE_PLAN_WEIGHTS } from '../clients/claude/plan.ts';
import { useOfCall } from '../core/cost/costs.ts';
import type { Metered, TrialStep } from '../core/engine/ports.ts';
import { recordTrialStep } from '../store/trial.ts';
import { recordIncident } from '../store/incidents.ts';
import { recordCall } from '../store/ledger.ts';
import { storeMeters } from '../store/meters.ts';
import { readPlanOf, recordReading } from '../store/plans.ts';
import { readOwnPrices } from '../store/prices.ts';
import type { Db } from '../store/store.ts';
import type { AccountingContext } from './context.ts';
import { followOutage } from './outages.ts';

export interface Recorder {
  record(this: void, call: CallRecord, metered?: Metered): void;
  report(this: void, incident: Incident): void;
  recordTrial(this: void, step: TrialStep): void;
  planOf(this: void, account: string | undefined): KnownPlan;
}

export function createRecorder({ store, events, now }: AccountingContext, realTime: () => number): Recorder {
  function write(topic: Topic, sessionId: string | null, work: (db: Db) => void): void {
    try {
      store.writeOrDefer(work);
      events.publish(topic, sessionId ?? undefined);
    } catch (error) {
      if (topic !== 'incidents') reportFault(sessionId, `could not be recorded: ${messageOf(error)}`);
    }
  }

  function report(incident: Incident): void {
    write('incidents', incident.sessionId, (db) => recordIncident(db, incident));
  }

  function reportFault(sessionId: string | null, what: string): void {
    report({ at: now(), kind: 'internal-error', sessionId, message: `A call went through, but ${what}` });
  }

  return {
    report,
    recordTrial: (step) => write('trial', null, (db) => recordTrialStep(db, step)),
    record(call, metered) {
      const recordedAt = realTime();
      // One figure that is no number would spoil every sum that it is ever added to.
      const isSound = callRecordSchema.safeParse(call).success;
      const checked = isSound ? call : callRecordSchema.safeParse(withNoSaving(call)).data;
      if (checked) write('calls', call.sessionId, (db) => recordCall(db, checked, recordedAt));
      if (checked) followOutage(checked, { write, report, events });
      if (!isSound) reportFault(call.sessionId, `its ${checked ? 'saving' : 'cost'} could not be worked out.`);
      const meters = metered?.meters;
      if (!checked || !meters || !(meters.fiveHour || meters.weekly)) return;
      const readAt = now();
      write('status', null, (db) => {
        storeMeters(db, { ...meters, readAt });
        if (!metered.isExtraUsage)
          recordReading(db, { ...metered, meters }, useOfCall(checked, readOwnPrices(db)).used, readAt);
      });
    },
    planOf(account) {
      try {
        return store.read((db) => knownPlan(readPlanOf(db, account)));
      } catch {
        // The store reports its own trouble.
        return { weights: CLAUDE_PLAN_WEIGHTS, limits: [] };
      }
    },
  };
}

function withNoSaving(call: CallRecord): CallRecord {
  const { usage } = call;
  const sizes = {
    contextTokens: promptTokens(usage),
    baselineContextTokens: promptTokens(usage),
    heldTokens: promptTokens(usage),
  };
  return { ...call, ...sizes, estimates: { direct: usage, compressed: usage, cached: usage }, compressedByRule: {} };
}
