// What a conversation's next call would be billed on a cold cache, and with projection switched off.
import type { Estimates } from '../../../shared/calls.ts';
import type { Usage } from '../../../shared/usage.ts';
import { type Observation, restoreUsage } from '../cost/baseline.ts';
import { billedUsage, isWarm, reachesBack } from '../cost/cache.ts';
import type { Draft } from './draft.ts';
import type { State } from './state.ts';

/** The least that the next request adds: this call's reply, and what answers it. */
const NEXT_ROUND = ['text', 'tool_use', 'tool_result'];

export function uncutAfter(state: State, { request, layout }: Draft, seen: Observation): State['uncut'] {
  const { last } = state;
  if (!layout.checkpoint?.head || !seen.extends || last?.rounds === undefined) return undefined;
  const uncut = last.checkpointAnchor ? state.uncut : { footprint: last.footprint, rounds: last.rounds };
  if (!uncut || !isWarm(uncut.footprint, seen.footprint)) return undefined;
  const { entries, rounds } = request.history;
  const added = entries.slice(rounds[uncut.rounds]?.start ?? entries.length).map(({ block }) => block.type);
  return request.cache && reachesBack(request.cache, [...added, ...NEXT_ROUND]) ? uncut : undefined;
}

export function nextCallOf(
  { thinkingAtFirstCut = 0, uncut }: State,
  draft: Draft,
  { footprint, hidden }: Observation,
  scale: number,
): Pick<Estimates, 'restore' | 'restoreSoon' | 'resume' | 'resumeFull'> {
  const isProjected = draft.layout.checkpoint?.head !== undefined;
  const thinking = draft.request.history.turns.at(-1)?.thinkingSoFar ?? 0;
  const full = footprint.tokens + hidden - (isProjected ? scale * (thinking - thinkingAtFirstCut) : 0);
  const ifCut = draft.request.policy.strategy === 'auto' ? draft.weighed?.prospect.ifCut.footprint : undefined;
  const removable = draft.footprint.tokens - (ifCut ?? draft.footprint).tokens;
  const cold = (tokens: number): Usage => billedUsage({ ...footprint, tokens, stableTokens: 0 }, 0, 0);
  return {
    restore: isProjected ? restoreUsage(footprint, full) : undefined,
    ...(uncut && { restoreSoon: restoreUsage(footprint, full, uncut.footprint.tokens) }),
    resume: cold(footprint.tokens - Math.max(0, removable)),
    resumeFull: cold(Math.max(full, footprint.tokens)),
  };
}
