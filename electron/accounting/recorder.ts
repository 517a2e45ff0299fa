// What the proxy and the engine tell the ledger. It runs beside a reply, so nothing here throws.
import type { Topic } from '../../shared/api/events.ts';
import type { CallRecord, Incident } from '../../shared/calls.ts';
import { callRecordSchema } from '../../shared/calls.ts';
import { promptTokens } from '../../shared/usage.ts';
import { messageOf } from '../base/user-error.ts';
import { recordIncident } from '../store/incidents.ts';
import { recordCall } from '../store/ledger.ts';
import { storeMeters } from '../store/meters.ts';
import type { Db } from '../store/store.ts';
import type { AccountingContext } from './context.ts';
import type { ReplyHeaders } from './meters.ts';
import { parseMeters } from './meters.ts';

export interface Recorder {
  record(this: void, call: CallRecord): void;
  report(this: void, incident: Incident): void;
  /** For every reply from upstream. */
  readMeters(this: void, headers: ReplyHeaders): void;
}

export function createRecorder({ store, events, now, onErase }: AccountingContext, realTime: () => number): Recorder {
  let lastReading = '';
  onErase(() => (lastReading = ''));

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
    record(call) {
      const recordedAt = realTime();
      // One figure that is no number would spoil every sum that it is ever added to.
      const isSound = callRecordSchema.safeParse(call).success;
      const checked = isSound ? call : callRecordSchema.safeParse(withNoSaving(call)).data;
      if (checked) write('calls', call.sessionId, (db) => recordCall(db, checked, recordedAt));
      if (!isSound) reportFault(call.sessionId, `its ${checked ? 'saving' : 'cost'} could not be worked out.`);
    },
    readMeters(headers) {
      const meters = parseMeters(headers, now());
      // Most replies repeat the last one's figures, which are then stored once a minute.
      const reading = meters && JSON.stringify({ ...meters, readAt: Math.floor(meters.readAt / 60_000) });
      if (!reading || reading === lastReading) return;
      lastReading = reading;
      write('status', null, (db) => storeMeters(db, meters));
    },
  };
}

function withNoSaving(call: CallRecord): CallRecord {
  const { usage } = call;
  const sizes = { contextTokens: promptTokens(usage), baselineContextTokens: promptTokens(usage) };
  return { ...call, ...sizes, estimates: { direct: usage, compressed: usage, cached: usage }, compressedByRule: {} };
}
