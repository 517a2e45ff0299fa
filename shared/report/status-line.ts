// A session in one line, for the space under Claude Code's prompt.
import type { PlanMeters } from '../api/overview.ts';
import type { Session } from '../api/sessions.ts';
import { billOf, describeAmount, describeSaving, describeWouldSave, formatAmount, lacksPrice } from './bill.ts';
import { formatDuration, formatPercent, formatTokens } from '../format.ts';
import { heldSize, isProjected, LARGE_SESSION_TOKENS, restoreCostOf } from './leaving.ts';
import { METER_NAMES, METERS, paceOf } from './pace.ts';

export function describeStatus(session: Session, meters: PlanMeters | null, now: number): string {
  const parts = [saving(session), context(session), coldCache(session, now)];
  if (meters && session.plan.calls > 0) parts.push(...meterWords(meters, now));
  if (session.inForce.source === 'paused') parts.push('paused');
  return parts.filter(Boolean).join(' · ');
}

function saving(session: Session): string {
  const bill = billOf(session);
  if (lacksPrice(bill)) return 'unpriced model';
  const onlyObserved = bill.wouldSave !== 0 && Math.abs(bill.baseline - bill.cost) < 0.0005;
  return onlyObserved ? `auto ${describeWouldSave(bill)}` : describeSaving(bill, 'short');
}

function price(amount: number, session: Session): string {
  return formatAmount(amount, billOf(session)) ?? describeAmount(amount, billOf(session));
}

function context(session: Session): string {
  const { contextTokens: sent, heldTokens: held } = session;
  if (sent === 0) return '';
  const size = `context ${formatTokens(sent)}${held > sent * 1.01 ? ` of ${formatTokens(held)}` : ''}`;
  if (!isProjected(session)) return size;
  const cost = restoreCostOf(session);
  const resend =
    heldSize(session) === 'too-large' ? 'too large to resend' : cost && `${price(cost, session)} to resend`;
  return `${size} held${resend ? ` (${resend})` : ''}${heldSize(session) === 'fits' ? '' : ' · /compact before leaving Plateau'}`;
}

function coldCache(session: Session, now: number): string {
  const { resume, heldTokens } = session;
  if (!resume || now < resume.coldAt || heldTokens < LARGE_SESSION_TOKENS) return '';
  return `cache cold: next call ${price(resume.cost, session)}, direct ${price(resume.directCost, session)}`;
}

function meterWords(meters: PlanMeters, now: number): string[] {
  return METER_NAMES.flatMap((name) => {
    const meter = meters[name];
    if (!meter) return [];
    const reachedInMs = paceOf(name, meter, now)?.reachedInMs;
    const warning = reachedInMs ? `, full in ${formatDuration(Math.max(60_000, reachedInMs))}` : '';
    return `${METERS[name].label.toLowerCase()} ${formatPercent(meter.utilization)}${warning}`;
  });
}
