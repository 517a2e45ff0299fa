// Opens an incident when the API fails, and closes it when a call gets through again.
import type { Topic } from '../../shared/api/events.ts';
import type { CallRecord, Incident } from '../../shared/calls.ts';
import { describeFailure, isOutage } from '../../shared/failures.ts';
import { clearOutage } from '../store/incidents.ts';
import type { Db } from '../store/store.ts';
import type { AccountingContext } from './context.ts';

/** The recorder's ways to write. None of them throws. */
interface Writer extends Pick<AccountingContext, 'events'> {
  write(this: void, topic: Topic, sessionId: string | null, work: (db: Db) => void): void;
  report(this: void, incident: Incident): void;
}

export function followOutage(call: CallRecord, { write, report, events }: Writer): void {
  const message = describeFailure(call);
  if (message && isOutage(call)) report({ at: call.at, kind: 'upstream', sessionId: call.sessionId, message });
  else if (call.status === 200 && !call.ending && call.kind !== 'side') {
    write('calls', call.sessionId, (db) => clearOutage(db, call.at) && events.publish('incidents'));
  }
}
