// Opens an incident when the API fails, and closes it when a call gets through again.
import type { Topic } from '../../shared/api/events.ts';
import type { CallRecord, Incident } from '../../shared/calls.ts';
import { concernsOneRequest, describeFailure, isAnswered } from '../../shared/failures.ts';
import { latestOutcomes } from '../store/failures.ts';
import { clearOutage, recordIncident } from '../store/incidents.ts';
import type { Db } from '../store/store.ts';
import type { AccountingContext } from './context.ts';

/** The recorder's ways to write. None of them throws. */
interface Writer extends Pick<AccountingContext, 'events'> {
  write(this: void, topic: Topic, sessionId: string | null, work: (db: Db) => void): void;
  report(this: void, incident: Incident): void;
}

/** The client changes a refused request up to three times, and shows the user only the fourth refusal. */
const REFUSALS_IN_A_ROW = 4;

/** Call it after the call's row is written. */
export function followOutage(call: CallRecord, { write, report, events }: Writer): void {
  const { at, sessionId, status, ending } = call;
  if (call.kind === 'side' && status !== 401) return;
  if (isAnswered(call)) return write('calls', sessionId, (db) => clearOutage(db, at) && events.publish('incidents'));
  const message = describeFailure(call);
  // The proxy has reported these two already, as they happened.
  if (!message || status === 0 || ending === 'silent') return;
  const incident: Incident = { at, kind: 'upstream', sessionId, message };
  if (!concernsOneRequest(call)) return report(incident);
  write('incidents', sessionId, (db) => {
    const latest = latestOutcomes(db, REFUSALS_IN_A_ROW, sessionId);
    if (latest.filter(concernsOneRequest).length === REFUSALS_IN_A_ROW) recordIncident(db, incident);
  });
}
