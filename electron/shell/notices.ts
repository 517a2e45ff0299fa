import type { Meter } from '../../shared/api/overview.ts';
import { formatDuration, formatPercent, formatUsd, localDay } from '../../shared/format.ts';
import type { Snapshot } from './snapshot.ts';

export interface Notice {
  /** The same for as long as the notice is about the same thing, so that it is shown once. */
  key: string;
  title: string;
  body: string;
  /** The screen that a click opens. */
  view: string;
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

function budgetNotices({ overview: { day, today }, settings: { dailyBudgetUsd } }: Snapshot): Notice[] {
  if (dailyBudgetUsd === null || today.costUsd < dailyBudgetUsd) return [];
  const basis = today.subscriptionCalls > 0 ? ' at list prices' : '';
  const body = `Today’s calls come to ${formatUsd(today.costUsd)}${basis}. Your budget is ${formatUsd(dailyBudgetUsd)}.`;
  return [{ key: `budget ${day} ${dailyBudgetUsd}`, title: 'Daily budget reached', body, view: '/history' }];
}

function planNotices({ overview: { meters }, settings }: Snapshot, now: number): Notice[] {
  if (!settings.notifyPlanLimit || !meters) return [];
  return [...meterNotices('5-hour', meters.fiveHour, now), ...meterNotices('weekly', meters.weekly, now)];
}

function meterNotices(name: string, meter: Meter | null, now: number): Notice[] {
  if (!meter) return [];
  const title = `${formatPercent(meter.utilization)} of your ${name} limit is used`;
  const body = meter.resetsAt === null ? '' : `It resets in ${formatDuration(meter.resetsAt - now)}.`;
  const passed = PLAN_THRESHOLDS.filter((share) => meter.utilization >= share);
  return passed.map((share) => ({ key: `plan ${name} ${meter.resetsAt} ${share}`, title, body, view: '/live' }));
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
