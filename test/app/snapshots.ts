import type { Snapshot } from '../../electron/shell/snapshot.ts';
import { DEFAULT_SETTINGS } from '../../shared/settings.ts';

export const NOON = new Date(2026, 11, 1, 12).getTime();

/** The parts of a snapshot that the tray reads: an idle day on which $3 was spent and $1 saved, less the changes. */
export function snapshotWith({ today = {}, status = {}, settings = {}, ...overview }: Record<string, any> = {}) {
  const totals = { calls: 10, unpricedCalls: 0, costUsd: 3, baselineUsd: 4, savedUsd: 1, ...today };
  const byCurrency = { currency: 'list', plan: { calls: 0, baselineUse: 0, limits: [] }, list: totals };
  return {
    settings: { ...DEFAULT_SETTINGS, ...settings },
    overview: {
      day: '2026-12-01',
      status: { activeCalls: 0, trouble: null, ...status },
      today: { ...byCurrency, ...totals },
      paused: false,
      accounts: [],
      live: [],
      lastCallAt: NOON,
      incidents: [],
      ...overview,
    },
  } as Snapshot;
}
