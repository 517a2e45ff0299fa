// The caps that the user's own work speaks for, by the same estimate that the caps give of themselves.
import type { CapAdvice } from '../../../shared/api/advice.ts';
import { CAP_NAMES, describeCaps, NO_CAPS } from '../../../shared/caps.ts';
import { formatCount } from '../../../shared/format.ts';
import { addUsage } from '../../../shared/usage.ts';
import { type KnownWork, underCaps } from '../../accounting/caps/offer.ts';
import { isWithin } from '../../base/files.ts';
import type { Work } from '../../clients/interfaces/adviser.ts';
import { CAP_SUPPORT } from '../../clients/registry.ts';
import { compareCosts } from '../../core/caps/estimate.ts';
import { sum } from '../../core/predictor/statistics.ts';
import { ENOUGH, LEAST_SHARE } from '../../core/use/enough.ts';
import { costOfAll } from '../../core/use/pricing.ts';
import { effortAt } from '../../core/use/traits.ts';
import { turnsOf, type UsedCall, type UsedConversation } from '../../core/use/use.ts';
import type { AllCaps } from '../../store/caps.ts';

type SessionWork = KnownWork & { sessionId: string };

/** Largest saving first. A cap that the user has set for this scope, or switched off for it, is left alone. */
export function adviseCaps({ recent, costs }: Work, set: AllCaps, project: string | null): CapAdvice[] {
  const whole = costOfAll(recent, costs);
  const work = workIn(recent.filter(({ client }) => client === CAP_SUPPORT.client));
  const enclosing = set.projects.filter((each) => project !== null && isWithin(each.project, project));
  const scopes = [set.user, ...enclosing.map(({ caps }) => caps)];
  // The first offer is the one that public results support.
  const mildest = CAP_SUPPORT.offers[0]?.caps ?? {};
  const advice = CAP_NAMES.flatMap((name): CapAdvice[] => {
    const value = mildest[name];
    if (!value || scopes.some((caps) => caps[name] !== null)) return [];
    const lowered = work
      .map((each) => ({ work: each, other: underCaps(each, { ...NO_CAPS, [name]: value }) }))
      .filter(({ work: { model, effort }, other }) => other.model !== model || other.effort !== effort);
    const sessions = new Set(lowered.map((each) => each.work.sessionId)).size;
    const calls = sum(lowered.map((each) => each.work.calls));
    const { cost, otherwise } = compareCosts(lowered, costs);
    const savedRange = { low: (cost - otherwise.high) / whole, high: (cost - otherwise.low) / whole };
    if (sessions < ENOUGH.sessions || calls < ENOUGH.calls || !(savedRange.low >= LEAST_SHARE)) return [];
    const evidence = `It would have lowered ${formatCount(calls, 'call')} in ${formatCount(sessions, 'session')}.`;
    return [{ name, value, title: `Keep ${describeCaps({ [name]: value })}`, savedRange, evidence }];
  });
  return advice.sort((a, b) => b.savedRange.low - a.savedRange.low);
}

/** Each conversation's turns, added up by model and effort. */
function workIn(conversations: readonly UsedConversation[]): SessionWork[] {
  const launches = new Map(conversations.flatMap((each) => each.launches.map((one) => [one.conversationId, one])));
  return conversations.flatMap((conversation) => {
    const { sessionId, conversationId } = conversation;
    const launch = launches.get(conversationId);
    // No cap changes a model that the launch names, so such a subagent counts as of no kind.
    const agentType = launch?.model ? null : (launch?.agentType ?? conversation.agentType);
    const groups = Map.groupBy(turnsOf(conversation), ({ model, at }) => `${model} ${effortAt(conversation, at)}`);
    return [...groups.values()].map((turns) => {
      const [{ model, at }] = turns as [UsedCall];
      const usage = turns.map((turn) => turn.usage).reduce(addUsage);
      return {
        sessionId,
        conversationId,
        agentType,
        model,
        effort: effortAt(conversation, at),
        usage,
        calls: turns.length,
      };
    });
  });
}
