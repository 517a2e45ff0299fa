// The caps to offer when a limit is running out, and what they would have done to this window's use.
import { NO_PRESSURE, pressureOf } from '../../core/caps/pressure.ts';
import type { CapOffer } from '../../../shared/api/caps.ts';
import { MAIN_CONVERSATION } from '../../../shared/calls.ts';
import { type Caps, type Demand, hasCap, NO_CAPS } from '../../../shared/caps.ts';
import { formatPercent } from '../../../shared/format.ts';
import type { Meter } from '../../../shared/meters.ts';
import { runsOutAt } from '../../../shared/report/pace.ts';
import { CAP_SUPPORT } from '../../clients/registry.ts';
import { isHigher, isLarger } from '../../core/caps/decide.ts';
import { ASSUMPTION, compareCosts, type Range, type Work } from '../../core/caps/estimate.ts';
import type { CostModel } from '../../core/cost/cost-model.ts';
import { readCaps } from '../../store/caps.ts';
import { listAccounts } from '../../store/meters.ts';
import { readWindowUse, type WindowUse } from '../../store/plan-users.ts';
import { readSettings } from '../../store/settings.ts';
import type { Db } from '../../store/store.ts';
import { readLastTurn } from '../../store/turns.ts';
import { storedTraits } from '../traits.ts';
import { costsOfAccount, describeRange } from './saving.ts';

/** Caps that would save less of the window's use than this make no difference worth offering. */
const WORTH_OFFERING = 0.05;

export type KnownWork = Work & Pick<WindowUse, 'conversationId' | 'agentType'>;

/** The limit that will be full first, among those that are not yet, and for which the offered caps would step in. */
export function limitToOfferFor(db: Db, now: number): { account: string; meter: Meter } | undefined {
  if (hasCap(readCaps(db).user) || readSettings(db).paused) return undefined;
  return listAccounts(db, now)
    .accounts.filter(({ client }) => client === CAP_SUPPORT.client)
    .flatMap(({ id, meters }) => meters.map((meter) => ({ account: id, meter, fullAt: runsOutAt(meter, now) ?? now })))
    .filter(({ meter, fullAt }) => fullAt > now && pressureOf(meter, NO_PRESSURE, now) !== NO_PRESSURE)
    .sort((a, b) => a.fullAt - b.fullAt)[0];
}

export function readOffer(db: Db, account: string, meter: Meter, now: number): Omit<CapOffer, 'loadsMod'> {
  const costs = costsOfAccount(db, account, 'plan');
  const work = readWindowUse(db, account, meter, now).map((use) => withEffort(db, use));
  const isKnown = work.some(({ effort }) => effort !== null);
  const candidates = CAP_SUPPORT.offers.map((offer) => {
    const caps: Caps = { ...NO_CAPS, ...offer.caps, when: 'tight' };
    return { caps, caveat: offer.caveat, saved: shareSaved(work, caps, costs) };
  });
  const { caps, caveat, saved } = candidates.reduce((best, next) =>
    isKnown && best.saved.high < WORTH_OFFERING ? next : best,
  );
  const estimate = isKnown ? `Estimate: ${describeRange(saved, formatPercent)}.` : 'No estimate yet.';
  const assumption = isKnown
    ? `For work like this window’s. ${ASSUMPTION}`
    : 'Plateau has not seen the effort of this window’s work.';
  return { account, meter: meter.id, caps, estimate: caveat ? `${estimate} ${caveat}` : estimate, assumption };
}

/** The mod tells of a conversation's effort, or else the proxy has read it from the requests. */
function withEffort(db: Db, use: WindowUse): KnownWork {
  const turn = readLastTurn(db, use.sessionId, use.conversationId);
  const traits = storedTraits(db, use);
  const effort = turn?.sent.effort ?? (traits.effortChanges.at(-1) ?? traits).effort;
  return { ...use, effort, agentType: use.agentType ?? turn?.agentType ?? traits.agentType };
}

function shareSaved(work: readonly KnownWork[], caps: Caps, costs: CostModel): Range {
  const { cost, otherwise } = compareCosts(
    work.map((each) => ({ work: each, other: underCaps(each, caps) })),
    costs,
  );
  return cost > 0 ? { low: 1 - otherwise.high / cost, high: 1 - otherwise.low / cost } : { low: 0, high: 0 };
}

export function underCaps({ conversationId, agentType, model, effort }: KnownWork, caps: Caps): Demand {
  const isMain = conversationId === MAIN_CONVERSATION;
  const modelCap = !isMain && agentType ? CAP_SUPPORT.modelCapOf(agentType) : undefined;
  const family = modelCap && caps[modelCap];
  const ceiling = isMain ? CAP_SUPPORT.keepsCacheAcrossEfforts(model) && caps.effort : caps.subagentEffort;
  return {
    model: family && isLarger(model, family) ? CAP_SUPPORT.modelOf(family) : model,
    effort: ceiling && isHigher(effort, ceiling) ? ceiling : effort,
  };
}
