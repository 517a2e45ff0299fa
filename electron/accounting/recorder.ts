// What the proxy and the engine tell the ledger. It runs beside a reply, so nothing here throws.
import type { Topic } from '../../shared/api/events.ts';
import type { CallRecord, Incident } from '../../shared/calls.ts';
import { callRecordSchema } from '../../shared/calls.ts';
import { type ClientId, DEFAULT_CLIENT } from '../../shared/clients.ts';
import type { KnownPlan } from '../../shared/plan.ts';
import { promptTokens } from '../../shared/usage.ts';
import { messageOf } from '../base/user-error.ts';
import { CLIENTS } from '../clients/registry.ts';
import type { Metered, TrialStep } from '../core/engine/ports.ts';
import { enterAccount, type StoredAccount, storedIdOf } from '../store/accounts.ts';
import { recordIncident } from '../store/incidents.ts';
import { recordCall } from '../store/ledger.ts';
import { readPlanOf } from '../store/plans.ts';
import type { Db } from '../store/store.ts';
import { recordTrialStep } from '../store/trial.ts';
import type { AccountingContext } from './context.ts';
import { followMeters } from './meters.ts';
import { followOutage } from './outages.ts';

export interface Recorder {
  record(this: void, call: CallRecord, metered?: Metered, client?: ClientId): void;
  report(this: void, incident: Incident): void;
  recordTrial(this: void, step: TrialStep): void;
  planOf(this: void, account: string | undefined, client?: ClientId): KnownPlan;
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
    record(call, metered = {}, client = DEFAULT_CLIENT) {
      const [recordedAt, readAt] = [realTime(), now()];
      const { sessionId } = call;
      const accountIn = (db: Db): StoredAccount =>
        enterAccount(
          db,
          { client, startingWeights: CLIENTS[client].startingWeights },
          { named: metered.account, sessionId, meters: metered.meters },
        );
      // One figure that is no number would spoil every sum that it is ever added to.
      const isSound = callRecordSchema.safeParse(call).success;
      const checked = isSound ? call : callRecordSchema.safeParse(withNoSaving(call)).data;
      if (checked) write('calls', sessionId, (db) => recordCall(db, checked, accountIn(db), recordedAt));
      if (checked) followOutage(checked, { write, report, events });
      if (!isSound) reportFault(sessionId, `its ${checked ? 'saving' : 'cost'} could not be worked out.`);
      if (checked && (metered.meters || checked.currency === 'plan'))
        write('status', null, (db) => followMeters(db, accountIn(db), checked, metered, readAt));
    },
    planOf(account, client = DEFAULT_CLIENT) {
      const startingWeights = CLIENTS[client].startingWeights;
      try {
        return store.read((db) => readPlanOf(db, { id: storedIdOf(db, client, account), startingWeights }));
      } catch {
        // The store reports its own trouble.
        return { weights: startingWeights, limits: [] };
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
