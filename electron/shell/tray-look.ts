import type { Overview } from '../../shared/api/overview.ts';
import { formatCost, formatPercent, formatTokens, formatUsd, isUnpriced } from '../../shared/format.ts';
import { type Account, countsModel, type Meter, meterTitle, nameAccount } from '../../shared/meters.ts';
import { billOf, describeSavings, formatSaved, shareSaved } from '../../shared/report/bill.ts';
import { runsOutAt, tightest } from '../../shared/report/pace.ts';
import type { Snapshot } from './snapshot.ts';
import { gaugeStep, imageName, type TrayState } from './tray-image.ts';

export interface TrayLook {
  state: TrayState;
  image: string;
  /** Beside the icon. Empty for none. */
  title: string;
  /** The tooltip, which VoiceOver reads too, and the menu's first line. */
  summary: string;
}

type AccountMeter = Meter & { account: Account };

export function trayLook(snapshot: Snapshot | undefined, now = Date.now()): TrayLook {
  if (!snapshot) {
    return { state: 'trouble', image: imageName('trouble'), title: '', summary: 'Plateau cannot read its figures' };
  }
  const { overview } = snapshot;
  const state = stateOf(overview);
  const limit = tightestLimit(overview, now);
  return {
    state,
    image: imageName(state, limit && gaugeStep(limit.utilization)),
    title: titleOf(snapshot, limit),
    summary: summaryOf(state, overview, limit && describeLimit(limit, overview.accounts, now)),
  };
}

/** Of the limits that the live sessions draw on, if there are any: a full limit on an idle account stops no work. */
function tightestLimit({ accounts, live }: Overview, now: number): AccountMeter | undefined {
  const all = accounts.flatMap((account) => account.meters.map((meter) => ({ ...meter, account })));
  const inUse = all.filter((meter) =>
    live.some(({ account, model }) => account === meter.account.id && countsModel(meter, model)),
  );
  return tightest(inUse.length > 0 ? inUse : all, now);
}

/** It gives no countdown, since the icon is redrawn only when something happens. */
function describeLimit(limit: AccountMeter, accounts: readonly Account[], now: number): string {
  const whose = accounts.length > 1 ? `${nameAccount(limit.account, accounts)}: ` : '';
  const used = `${whose}${meterTitle(limit)} limit ${formatPercent(limit.utilization)} used`;
  return limit.utilization < 1 && runsOutAt(limit, now) !== undefined ? `${used}, on course to run out` : used;
}

function stateOf({ status, incidents, lastCallAt, paused }: Overview): TrayState {
  // An incident stops counting once a later call has come, or one lost connection would mark the icon for days.
  if (status.trouble || incidents.some(({ at }) => at >= (lastCallAt ?? 0))) return 'trouble';
  if (paused) return 'paused';
  return status.activeCalls > 0 ? 'working' : 'idle';
}

function titleOf({ overview: { today, live }, settings }: Snapshot, limit: Meter | undefined): string {
  switch (settings.trayTitle) {
    case 'none':
      return '';
    case 'limit':
      if (limit) return formatPercent(limit.utilization);
      return today.list.costUsd > 0 ? formatUsd(today.list.costUsd) : '';
    case 'saving': {
      if (today.calls === 0 || isUnpriced(today)) return '';
      const bill = billOf(today);
      return formatSaved(bill) ?? formatPercent(shareSaved(bill));
    }
    case 'context': {
      const latest = live.toSorted((a, b) => b.lastAt - a.lastAt)[0];
      return latest ? formatTokens(latest.contextTokens) : '';
    }
  }
}

function summaryOf(state: TrayState, { today }: Overview, limit: string | undefined): string {
  if (state === 'trouble') return 'Plateau needs attention';
  if (state === 'paused') return 'Plateau is paused';
  return [limit, describeToday(today)].filter(Boolean).join('. ');
}

function describeToday(today: Overview['today']): string {
  if (today.calls === 0) return 'No calls today';
  if (isUnpriced(today)) return 'Today’s calls are unpriced';
  return `Today: ${today.plan.calls === 0 ? `${formatCost(today)}, ` : ''}${describeSavings(today, 'short')}`;
}
