import type { CapOffer } from '../../shared/api/caps.ts';
import { type Caps, describeOffer } from '../../shared/caps.ts';
import { formatDuration, formatPercent, formatProject, formatUsd, localDay } from '../../shared/format.ts';
import { type Account, type Meter, nameAccount } from '../../shared/meters.ts';
import { CURRENCIES } from '../../shared/plan.ts';
import { warnOfPace } from '../../shared/report/pace.ts';
import type { Snapshot } from './snapshot.ts';

export interface Notice {
  /** The same for as long as the notice is about the same thing, so that it is shown once. */
  key: string;
  title: string;
  body: string;
  /** The screen that a click opens. */
  view: string;
  /** The caps that its button sets. */
  caps?: Caps;
}

const PLAN_THRESHOLDS = [0.75, 0.9, 0.95];

/** Gives, for each snapshot in turn, the notices to show. What was already so at launch is not news. */
export function createNoticeFilter(): (snapshot: Snapshot, now: number) => Notice[] {
  let seen: Set<string> | undefined;
  return (snapshot, now) => {
    const standing = [...budgetNotices(snapshot), ...planNotices(snapshot, now), ...incidentNotices(snapshot)];
    const fresh = standing.filter(({ key }) => seen?.has(key) === false);
    seen ??= new Set();
    for (const { key } of standing) seen.add(key);
    // A meter that leaps past two thresholds gives two notices of the same words.
    return [...new Map(fresh.map((notice) => [notice.title + notice.body, notice])).values()];
  };
}

/** Billed dollars and a plan's list-price equivalents are each held against the budget, and never their sum. */
function budgetNotices({ overview: { day, today }, settings: { dailyBudgetUsd } }: Snapshot): Notice[] {
  if (dailyBudgetUsd === null) return [];
  const amounts = {
    list: `Today’s ${today.plan.calls > 0 ? 'billed ' : ''}calls come to ${formatUsd(today.list.costUsd)}.`,
    plan: `Today’s calls on a plan come to ${formatUsd(today.plan.costUsd)} at list prices.`,
  };
  return CURRENCIES.filter((paidIn) => today[paidIn].calls > 0 && today[paidIn].costUsd >= dailyBudgetUsd).map(
    (paidIn) => ({
      key: `budget ${day} ${dailyBudgetUsd} ${paidIn}`,
      title: 'Daily budget reached',
      body: `${amounts[paidIn]} Your budget is ${formatUsd(dailyBudgetUsd)}.`,
      view: '/history',
    }),
  );
}

function planNotices({ overview: { accounts }, settings, capOffer }: Snapshot, now: number): Notice[] {
  if (!settings.notifyPlanLimit) return [];
  return accounts.flatMap((account) =>
    account.meters.flatMap((meter) => {
      const notices = meterNotices(account, meter, accounts, now);
      const isOffered = capOffer?.account === account.id && capOffer.meter === meter.id;
      return isOffered ? notices.map((notice) => withOffer(notice, capOffer)) : notices;
    }),
  );
}

function withOffer(notice: Notice, offer: CapOffer): Notice {
  return { ...notice, body: `${notice.body} ${describeOffer(offer)}`, view: '/settings/caps', caps: offer.caps };
}

function meterNotices(account: Account, meter: Meter, all: readonly Account[], now: number): Notice[] {
  const title = `${formatPercent(meter.utilization)} of your ${meter.name} limit is used`;
  const runningOut = meter.utilization < 1 && warnOfPace(meter, now);
  const sentences = [
    all.length > 1 && `${nameAccount(account, all)}, last used in ${formatProject(account.project)}.`,
    runningOut && `${runningOut}.`,
    meter.resetsAt !== null && `Resets in ${formatDuration(meter.resetsAt - now)}.`,
  ];
  const body = sentences.filter(Boolean).join(' ');
  const passed = PLAN_THRESHOLDS.filter((share) => meter.utilization >= share);
  // Once a threshold has been passed, its own notice gives the pace.
  const causes = passed.length === 0 && runningOut ? ['pace'] : passed;
  const window = `${account.id} ${meter.id} ${meter.resetsAt}`;
  return causes.map((cause) => ({ key: `plan ${window} ${cause}`, title, body, view: '/live' }));
}

function incidentNotices({ overview: { day, status, incidents }, settings }: Snapshot): Notice[] {
  if (!settings.notifyIncidents) return [];
  // One of each kind a day: a dropped network would otherwise give one for every retry of every session.
  const latestOfKind = new Map(incidents.toReversed().map((incident) => [incident.kind, incident]));
  const faults = [...latestOfKind.values()].map(({ kind, at, message }) => ({ kind, day: localDay(at), message }));
  if (status.trouble) faults.push({ kind: 'storage', day, message: status.trouble });
  return faults.map((fault) => ({
    key: `incident ${fault.kind} ${fault.day}`,
    title: 'Plateau needs attention',
    body: fault.message,
    view: '/live',
  }));
}
