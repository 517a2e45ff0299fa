import type { CappedTurn } from '../../shared/api/caps.ts';
import { describeOutcome } from '../../shared/caps.ts';
import type { Call } from '../../shared/api/sessions.ts';
import { describeFailure } from '../../shared/failures.ts';

export interface NumberedCall extends Call {
  /** From 1, among the calls that carry this conversation's history. The chart and the log share it. */
  number: number;
}

export function callsOf(calls: readonly Call[], conversationId: string): NumberedCall[] {
  return calls
    .filter((call) => call.conversationId === conversationId && call.kind !== 'side')
    .map((call, index) => ({ ...call, number: index + 1 }));
}

/** No message began, so the call has no size to show. */
export function failed({ status, ending }: Call): boolean {
  return status < 200 || status >= 300 || ending === 'no-message';
}

function wentWrong(call: Call): boolean {
  return failed(call) || describeFailure(call) !== undefined;
}

/** Round call numbers for an axis, ten at most. */
export function ticksUpTo(last: number): number[] {
  const magnitude = 10 ** Math.max(0, Math.floor(Math.log10(last / 10)));
  const step = magnitude * ([1, 2, 5].find((factor) => last / (magnitude * factor) <= 10) ?? 10);
  return Array.from({ length: Math.floor(last / step) }, (_, index) => (index + 1) * step);
}

export type LogKind = Call['decision']['action'] | 'refetch' | 'cache-miss' | 'failure' | 'capped' | 'not-capped';

export interface LogEntry {
  kind: LogKind;
  text: string;
  from: number;
  to: number;
  at: number;
}

/** Newest first. A run of calls that changed nothing, for one reason, is one entry in the words of its last call. */
export function logOf(calls: readonly NumberedCall[], turns: readonly CappedTurn[] = []): LogEntry[] {
  const entries: LogEntry[] = [];
  let run: { reason: string; entry: LogEntry } | undefined;
  const waiting = [...turns];
  for (const call of calls) {
    const { action, reason, detail } = call.decision;
    const here = { from: call.number, to: call.number, at: call.at };
    // Of the turns that began since the last call, all but the latest made no call.
    let turn: CappedTurn | undefined;
    while (waiting[0] && waiting[0].at <= call.at) turn = waiting.shift();
    if (turn) {
      entries.push({
        kind: turn.outcome === 'lowered' ? 'capped' : 'not-capped',
        text: describeOutcome(turn),
        ...here,
      });
      run = undefined;
    }
    // What was decided for a call that failed is no news, unless it changed the request.
    const isQuiet = wentWrong(call) && (action === 'hold' || action === 'pass');
    if (isQuiet) run = undefined;
    else if (run?.reason === reason && run.entry.kind === action) {
      Object.assign(run.entry, { to: call.number, at: call.at, text: detail });
    } else {
      const entry = { kind: action, text: detail, ...here };
      entries.push(entry);
      run = action === 'hold' || action === 'pass' ? { reason, entry } : undefined;
    }
    const events = eventsOf(call);
    entries.push(...events.map((event) => ({ ...event, ...here })));
    if (events.length > 0) run = undefined;
  }
  return entries.reverse();
}

function eventsOf(call: Call): Pick<LogEntry, 'kind' | 'text'>[] {
  const events: Pick<LogEntry, 'kind' | 'text'>[] = [];
  if (call.refetch) {
    events.push({
      kind: 'refetch',
      text: 'The agent fetched content that had been left out. That counts against the saving, and the Inspector names it.',
    });
  }
  if (call.cacheMiss) {
    events.push({ kind: 'cache-miss', text: 'History that had been sent before was written to the cache again.' });
  }
  if (wentWrong(call)) {
    events.push({ kind: 'failure', text: describeFailure(call) ?? 'The call was interrupted before a reply came.' });
  }
  return events;
}
