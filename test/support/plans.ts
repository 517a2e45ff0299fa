// Replies that carry a plan's meters, for the ledger of ./ledger.ts.
import { planIn } from '../../electron/clients/claude/wire/plan-headers.ts';
import { aCall, HOUR } from './ledger.ts';

export const ON_PLAN = { login: 'subscription', currency: 'plan' } as const;

/** From each window's name, such as `5h`, to its utilization and its reset in milliseconds. */
export function meterHeaders(windows: Record<string, [utilization: number | string, resetsAt?: number]>) {
  const fields = Object.entries(windows).flatMap(([name, [utilization, resetsAt]]) => [
    [`${name}-utilization`, utilization],
    ...(resetsAt === undefined ? [] : [[`${name}-reset`, Math.round(resetsAt / 1000)]]),
  ]);
  return Object.fromEntries(fields.map(([name, value]) => [`anthropic-ratelimit-unified-${name}`, String(value)]));
}

/** Records a call on that account's plan, whose reply showed these windows. By default it uses 1 of the plan. */
export function recordOnPlan({ record }, account: string, windows: Parameters<typeof meterHeaders>[0], call = {}) {
  record(aCall({ ...ON_PLAN, sessionId: account, ...call }), { ...planIn(meterHeaders(windows)), account });
}

/** Plays two windows, ten hours in all, that show a five-hour limit of this size and a weekly one of four times that. */
export function teachLimit(ledger, clock: { now: number }, account: string, size: number) {
  const week = clock.now + 100 * HOUR;
  for (let window = 0; window < 2; window++, clock.now += 5 * HOUR) {
    const call = {
      at: clock.now,
      sessionId: `teaching ${account}`,
      usage: { ...aCall().usage, output: 20_000 * size },
    };
    for (const step of [0, 1]) {
      const windows = { '5h': [0.4 * step, clock.now + 5 * HOUR], '7d': [0.1 * (window + step), week] };
      recordOnPlan(ledger, account, windows, call);
    }
  }
}
