// A session in one line, for the space under the client's prompt.
import type { Session } from '../api/sessions.ts';
import { billOf, describeAgain, describeAmount, describeSaving, describeWouldSave, lacksPrice } from './bill.ts';
import { formatPercent, formatTokens } from '../format.ts';
import { countsModel, type Meter } from '../meters.ts';
import { heldSize, isProjected, priceOfResuming, quotesAt, unitOfQuote } from './leaving.ts';
import { describeRunningOut, runsOutAt } from './pace.ts';

/** `meters` are those of the session's own account. */
export function describeStatus(session: Session, meters: readonly Meter[], now: number): string {
  const parts = [saving(session), context(session, now), coldCache(session, now)];
  if (session.plan.calls + session.subscriptionCalls > 0) parts.push(...meterWords(session, meters, now));
  if (session.inForce.source === 'paused') parts.push('paused');
  return parts.filter(Boolean).join(' · ');
}

function saving(session: Session): string {
  const bill = billOf(session);
  if (lacksPrice(bill)) return 'unpriced model';
  const onlyObserved = bill.wouldSave !== 0 && Math.abs(bill.baseline - bill.cost) < 0.0005;
  return onlyObserved ? `auto ${describeWouldSave(bill)}` : describeSaving(bill, 'short');
}

/** The saving, which opens the line, has named the unit, unless the next call will be paid in another. */
function price(amount: number, session: Session): string {
  const unit = unitOfQuote(session);
  const isNamed = unit.currency === session.currency && unit.limits.length > 0;
  return (isNamed ? describeAgain : describeAmount)(amount, unit);
}

function context(session: Session, now: number): string {
  const { contextTokens: sent, heldTokens: held } = session;
  if (sent === 0) return '';
  const size = `context ${formatTokens(sent)}${held > sent * 1.01 ? ` of ${formatTokens(held)}` : ''}`;
  if (!isProjected(session)) return size;
  const cost = quotesAt(session, now)?.direct.cost;
  const resend =
    heldSize(session) === 'too-large' ? 'too large to resend' : cost && `${price(cost, session)} to resend`;
  return `${size} held${resend ? ` (${resend})` : ''}${heldSize(session) === 'fits' ? '' : ' · /compact before leaving Plateau'}`;
}

function coldCache(session: Session, now: number): string {
  const resuming = priceOfResuming(session, now);
  if (!resuming) return '';
  return `cache cold: next call ${price(resuming.cost, session)}, direct ${describeAgain(resuming.baselineCost, unitOfQuote(session))}`;
}

/** The line is short, so another model's limit gets a place only once it is running out: a subagent may need that model. */
function meterWords({ model }: Session, meters: readonly Meter[], now: number): string[] {
  return meters
    .filter((meter) => countsModel(meter, model) || runsOutAt(meter, now) !== undefined)
    .map((meter) =>
      [`${meter.name} ${formatPercent(meter.utilization)}`, describeRunningOut(meter, now)].filter(Boolean).join(', '),
    );
}
