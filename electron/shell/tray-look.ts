import type { Overview } from '../../shared/api/overview.ts';
import { describeSavings } from '../../shared/report/bill.ts';
import { meterTitle, readLast } from '../../shared/meters.ts';
import { formatCost, formatPercent, formatTokens, formatUsd, isUnpriced } from '../../shared/format.ts';
import type { Snapshot } from './snapshot.ts';

export type TrayState = 'idle' | 'working' | 'paused' | 'trouble';

export interface TrayLook {
  state: TrayState;
  /** Beside the icon. Empty for none. */
  title: string;
  /** The tooltip, which VoiceOver reads too, and the menu's first line. */
  summary: string;
}

export function trayLook(snapshot: Snapshot | undefined): TrayLook {
  if (!snapshot) return { state: 'trouble', title: '', summary: 'Plateau cannot read its figures' };
  const state = stateOf(snapshot.overview);
  return { state, title: titleOf(snapshot), summary: summaryOf(state, snapshot.overview) };
}

function stateOf({ status, incidents, lastCallAt, paused }: Overview): TrayState {
  // An incident stops counting once a later call has come, or one lost connection would mark the icon for days.
  if (status.trouble || incidents.some(({ at }) => at >= (lastCallAt ?? 0))) return 'trouble';
  if (paused) return 'paused';
  return status.activeCalls > 0 ? 'working' : 'idle';
}

function titleOf({ overview: { today, live }, settings }: Snapshot): string {
  switch (settings.trayTitle) {
    case 'none':
      return '';
    case 'saving':
      if (today.calls === 0 || isUnpriced(today)) return '';
      return today.currency === 'plan'
        ? formatPercent(today.savedShare)
        : formatUsd(today.list.baselineUsd - today.list.costUsd);
    case 'context': {
      const latest = live.toSorted((a, b) => b.lastAt - a.lastAt)[0];
      return latest ? formatTokens(latest.contextTokens) : '';
    }
  }
}

function summaryOf(state: TrayState, { today, accounts }: Overview): string {
  if (state === 'trouble') return 'Plateau needs attention';
  if (state === 'paused') return 'Plateau is paused';
  if (today.calls === 0) return 'No calls today';
  if (isUnpriced(today)) return 'Today’s calls are unpriced';
  if (today.plan.calls === 0) return `Today: ${formatCost(today)}, ${describeSavings(today)}`;
  const fullest = readLast(accounts)?.meters.toSorted((a, b) => b.utilization - a.utilization)[0];
  const used = fullest ? `. ${meterTitle(fullest)} limit at ${formatPercent(fullest.utilization)}` : '';
  return `Today: ${describeSavings(today, 'short')}${used}`;
}
