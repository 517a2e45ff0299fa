// Behind Plateau the client keeps its whole history. These word a session's quotes for sending that again.
import type { Session } from '../api/sessions.ts';
import { CLIENT_NAMES } from '../clients.ts';
import { formatCount, formatProject, formatTokens, listed } from '../format.ts';
import { CURRENCIES } from '../plan.ts';
import { type Effect, type Leaving, type NextCall, type WayOut, wayOutOf } from '../quote.ts';
import { describeAgain, describeAmount, type Unit } from './bill.ts';

export const CHEAP_WAY_OUT = 'To avoid that, use `/compact` there first.';
export const LARGE_SESSION_TOKENS = 50_000;

/** From this share of what the API takes, a user is warned that the history will soon be too large to send. */
const NEAR_LIMIT_SHARE = 0.65;
/** Leaving is not worth a question where it adds less than half a cent, or as little plan use. */
const LEAST_WORTH_ASKING = 0.005;

/** What a session's quotes are in. That is not always what paid for most of its calls. */
export function unitOfQuote({ nextCall, currency, plan }: Session): Unit {
  return { currency: nextCall?.currency ?? currency, limits: plan.limits };
}

/** The session's quotes, unless they have run out since it was read. */
export function quotesAt({ nextCall }: Session, now: number): NextCall | undefined {
  return nextCall && now <= (nextCall.holdsUntil ?? Infinity) ? nextCall : undefined;
}

/** Undefined where leaving that way changes nothing worth a word. Pausing is `off`. */
export function leavingOf({ nextCall }: Session, way: WayOut = 'direct'): Leaving | undefined {
  const leaving = nextCall?.[way];
  if (!leaving || leaving.effect === 'same') return undefined;
  const { effect, cost, inPlaceOf } = leaving;
  return effect === 'resends' && cost !== null && cost - (inPlaceOf ?? 0) < LEAST_WORTH_ASKING ? undefined : leaving;
}

export function paysToLeave(session: Session, way: WayOut = 'direct'): boolean {
  return leavingOf(session, way) !== undefined;
}

/** Deleting takes a session's checkpoints and keeps its strategy. These two strategies make a new one at once. */
export function paysForDeletion(session: Session): boolean {
  return paysToLeave(session) && !['project', 'constant'].includes(session.inForce.strategy);
}

/** The way out that its projection switch takes, or has taken. */
export function wayOfSwitch({ inForce, switchesTo }: Session): WayOut {
  return wayOutOf(inForce.strategy) ?? wayOutOf(switchesTo) ?? 'compress';
}

/** `about $0.73, in place of $0.02`. Undefined where no price is known. */
export function describePrice({ cost, inPlaceOf }: Leaving, unit: Unit): string | undefined {
  if (cost === null) return undefined;
  return `about ${describeAmount(cost, unit)}${inPlaceOf === null ? '' : `, in place of ${describeAgain(inPlaceOf, unit)}`}`;
}

export function isProjected({ nextCall, heldTokens, contextTokens }: Session): boolean {
  return nextCall !== null && nextCall.compress.effect !== 'same' && heldTokens > contextTokens;
}

/** How the held history stands to the most that the API takes. */
export function heldSize(session: Session): 'fits' | 'near-limit' | 'too-large' {
  if (!isProjected(session)) return 'fits';
  if (session.nextCall?.off.effect === 'too-large') return 'too-large';
  return session.heldTokens / (session.windowTokens ?? Infinity) > NEAR_LIMIT_SHARE ? 'near-limit' : 'fits';
}

export function warnOfSize(session: Session): string | undefined {
  const size = heldSize(session);
  if (size === 'fits') return undefined;
  const state = size === 'too-large' ? 'is too large' : 'will soon be too large';
  return `The history that ${CLIENT_NAMES[session.client].name} holds ${state} to send without Plateau. \`/compact\` makes it small again.`;
}

/** A line for each session that pays to leave that way. */
export function describeLeaving(sessions: readonly Session[], way: WayOut = 'direct'): string[] {
  return sessions.flatMap((session) => {
    const leaving = leavingOf(session, way);
    if (!leaving) return [];
    const held = `${formatProject(session.project)} (${session.id.slice(0, 8)}) holds ${formatTokens(session.heldTokens)} tokens`;
    if (leaving.effect === 'too-large')
      return `${held}, more than the API takes, ${way === 'direct' ? 'so its next call would be refused' : 'so it stays projected'}.`;
    const price = describePrice(leaving, unitOfQuote(session));
    return `${held}, and its next call resends them${price ? ` for ${price}` : ''}.`;
  });
}

/** What those sessions' next calls come to. Dollars and each account's plan use are never added together. */
export function describeTotalOfLeaving(sessions: readonly Session[], way: WayOut = 'direct'): string | undefined {
  const priced = sessions.flatMap((session) => {
    const { effect, cost = null } = leavingOf(session, way) ?? {};
    return effect === 'resends' && cost !== null ? { cost, account: session.account, unit: unitOfQuote(session) } : [];
  });
  const totals = CURRENCIES.flatMap((currency) => {
    const paid = priced.filter(({ unit }) => unit.currency === currency);
    return [...Map.groupBy(paid, ({ account }) => currency === 'plan' && account).values()].map((group, place) => {
      const cost = group.reduce((sum, each) => sum + each.cost, 0);
      return (
        describeAmount(cost, group[0]?.unit ?? { currency, limits: [] }) + (place > 0 ? ' on another account' : '')
      );
    });
  });
  return totals.length > 0 ? `about ${totals.join(' and ')}` : undefined;
}

/** So many sessions are named in a question, which must fit on the screen with its buttons. */
const MOST_NAMED = 3;

/** The paragraphs of a question: the total, the sessions that matter most, and the cheap way out. None if none pays. */
export function askAboutLeaving(sessions: readonly Session[], way: WayOut = 'direct'): string[] {
  const withEffect = (effect: Effect): Session[] =>
    sessions
      .filter((session) => leavingOf(session, way)?.effect === effect)
      .sort((a, b) => b.heldTokens - a.heldTokens);
  const [resending, tooLarge] = [withEffect('resends'), withEffect('too-large')];
  const unnamed = tooLarge.length - MOST_NAMED;
  const paragraphs = [
    ...(resending.length > 1 ? describeResending(resending, way) : describeLeaving(resending, way)),
    ...describeLeaving(tooLarge.slice(0, MOST_NAMED), way),
    ...(unnamed > 0 ? [`The same goes for ${formatCount(unnamed, 'other session')}.`] : []),
  ];
  return paragraphs.length > 0 ? [...paragraphs, CHEAP_WAY_OUT] : [];
}

function describeResending(largestFirst: readonly Session[], way: WayOut): string[] {
  const total = describeTotalOfLeaving(largestFirst, way);
  const named = largestFirst
    .slice(0, MOST_NAMED)
    .map(({ project, heldTokens }) => `${formatProject(project)} (${formatTokens(heldTokens)} tokens)`);
  return [
    `${largestFirst.length} sessions will resend their whole history${total ? `, for ${total} in all` : ''}.`,
    `${largestFirst.length > MOST_NAMED ? 'The largest' : 'They'} are in ${listed(named)}.`,
  ];
}

/** The two prices of going back to a large session whose cache has expired. */
export function priceOfResuming(session: Session, now: number): { cost: number; baselineCost: number } | undefined {
  const { cost = null, baselineCost = null } = quotesAt(session, now) ?? {};
  if (cost === null || baselineCost === null || session.heldTokens < LARGE_SESSION_TOKENS) return undefined;
  return { cost, baselineCost };
}

export function describeResume(session: Session, now: number): string | undefined {
  const price = priceOfResuming(session, now);
  if (!price) return undefined;
  const unit = unitOfQuote(session);
  const [cost, direct] = [price.cost, price.baselineCost].map((amount) => describeAgain(amount, unit));
  return `Its cache has expired. Sending the next call costs about ${describeAmount(price.cost, unit)}${cost === direct ? '' : `, against ${direct} without Plateau`}.`;
}
