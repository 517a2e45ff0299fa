// What differs for a client that keeps its own history: a checkpoint is handed over, and shows only in later requests.
import type { Decision } from '../../../shared/calls.ts';
import { projects } from '../../../shared/strategies.ts';
import { LIFETIME_MS } from '../cost/cache.ts';
import { tokensOf } from '../history/history.ts';
import { resultOf } from '../history/result.ts';
import type { Refetch } from '../projection/refetch.ts';
import { hold } from '../strategy/decide.ts';
import type { Policy } from '../strategy/policy.ts';
import { FIRST_FORM } from './journal.ts';
import type { Draft } from './draft.ts';
import type { Envelope, Request } from './request.ts';
import { footprintOf, sizesOf } from './sizes.ts';
import type { OwnCut, State } from './state.ts';

const BETWEEN_TURNS = hold('between-turns', 'The mod makes a checkpoint only between turns, as the cache expires.');
const MOST_LEFT_OUT = 200;

export function policyWith({ own }: Envelope, policy: Policy): Policy {
  return own
    ? { ...policy, extendCache: false, trial: false, ...(own.moment === 'asked' && { strategy: 'project' }) }
    : policy;
}

/** A conversation that is first seen on a cold resume is taken to have made its last call long ago. */
export function stateOnResume(request: Request, state: State): State {
  if (state.last || request.envelope.own?.moment !== 'cold') return state;
  const estimate = tokensOf(request.history);
  const shape = { form: FIRST_FORM, stableKey: '', stableTokens: 0, tokens: estimate };
  const footprint = footprintOf(request, sizesOf(request, state), shape, 'none');
  const last = {
    model: request.model,
    footprint: { ...footprint, at: request.at - 2 * LIFETIME_MS['1h'] },
    arms: { direct: footprint.tokens, compressed: footprint.tokens },
    layers: { compression: false, lifetime: false, projection: false },
    output: 0,
    sentEstimate: estimate,
    clientEstimate: estimate,
  };
  return { ...state, last };
}

export function ownCutOf({ cut, decision, state }: Draft): OwnCut | undefined {
  const call = cut?.head.world[0]?.pieces.at(-1);
  if (!cut || typeof call !== 'object') return state.ownCut;
  const leftOut = [...new Set([...(state.ownCut?.leftOut ?? []), ...Object.keys(cut.head.leftOut)])];
  return { marker: String(call.id), decision, isTaken: false, leftOut: leftOut.slice(-MOST_LEFT_OUT) };
}

/** Whether this is the first request since the client took a checkpoint. */
export function takesOwnCut({ history }: Request, { ownCut }: State): boolean {
  return ownCut !== undefined && !ownCut.isTaken && history.entries.some(({ block }) => block.id === ownCut.marker);
}

/** What is logged for a request that has already left. */
export function decisionOnSent({ request, state, decision }: Draft): Decision {
  if (state.ownCut && takesOwnCut(request, state)) return state.ownCut.decision;
  return projects(request.policy.strategy) ? BETWEEN_TURNS : decision;
}

/** With the folded history gone, every first read of a file that was left out counts against the saving. */
export function ownRefetches({ history }: Request, { ownCut }: State, savedFolder: string): Refetch[] {
  return (history.rounds.at(-1)?.calls ?? []).flatMap((call) => {
    const { action, failed } = resultOf(call);
    if (failed || action.kind !== 'read') return [];
    return action.path.startsWith(savedFolder) || ownCut?.leftOut.includes(action.path)
      ? { call, key: action.path }
      : [];
  });
}

export function ownCutAfter(request: Request, state: State, refetches: readonly Refetch[]): State['ownCut'] {
  const { ownCut } = state;
  const leftOut = ownCut?.leftOut.filter((path) => !refetches.some(({ key }) => key === path)) ?? [];
  return ownCut && { ...ownCut, leftOut, isTaken: ownCut.isTaken || takesOwnCut(request, state) };
}
