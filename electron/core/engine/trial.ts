// The trial withholds a random share of the checkpoints that would be made, each until its prompt ends.
import { hash } from 'node:crypto';
import type { Usage } from '../../../shared/usage.ts';
import type { History } from '../history/history.ts';
import { resultOf } from '../history/result.ts';
import { hold } from '../strategy/decide.ts';
import type { Draft } from './draft.ts';
import type { TrialStep } from './ports.ts';
import { progressOf } from './progress.ts';
import type { State } from './state.ts';

const WITHHELD_SHARE = 0.5;
/** A checkpoint that is needed, or asked for, is never withheld. */
const OPTIONAL_CUTS = ['cold-cache', 'pays'];
const WITHHELD = hold('trial-withheld', 'The trial withholds checkpoints until this prompt ends.');

function enrolmentOf({ request, state }: Draft): State['trial'] {
  const key = request.policy.trial && progressOf(request, state)?.promptKey;
  if (!key) return undefined;
  if (state.trial?.key === key) return state.trial;
  // A session's id is random, and a hash draws the same lot again for a retry or after a restart.
  const lot = hash('sha256', request.sessionId + key, 'buffer').readUInt32LE() / 2 ** 32;
  return { key, isWithheld: lot < WITHHELD_SHARE };
}

/** A prompt enters the trial when a checkpoint is due, so that both groups enter on the same terms. */
export function underTrial(draft: Draft): Draft {
  const isDue = draft.decision.action === 'cut' && OPTIONAL_CUTS.includes(draft.decision.reason);
  const trial = (isDue || draft.state.trial) && enrolmentOf(draft);
  if (!trial || !(isDue || trial === draft.state.trial)) return draft;
  return { ...draft, trial, ...(isDue && trial.isWithheld && { decision: WITHHELD }) };
}

function setbacksIn({ rounds }: History): Pick<TrialStep, 'rereads' | 'failedEdits'> {
  const newest = (rounds.at(-1)?.calls ?? []).map(resultOf);
  const wasRead = (path: string): boolean =>
    rounds
      .slice(0, -1)
      .some(({ calls }) => calls.map(resultOf).some(({ action }) => action.kind === 'read' && action.path === path));
  return {
    rereads: newest.filter(({ action }) => action.kind === 'read' && wasRead(action.path)).length,
    failedEdits: newest.filter(({ action, failed }) => failed && action.kind === 'change').length,
  };
}

/** What an answered call adds to its prompt's outcome. */
export function trialStepOf(draft: Draft, usage: Usage, isFinished: boolean): TrialStep | undefined {
  const { request, trial, state, weighed } = draft;
  if (!trial) return undefined;
  const { atRisk = 0, savedPerCall = 0 } = weighed?.comparison ?? {};
  const isFirst = state.trial?.key !== trial.key;
  return {
    sessionId: request.sessionId,
    ...trial,
    at: request.at,
    currency: request.rates.currency,
    cost: request.rates.costOf(usage),
    // The round that a prompt's first call carries came before the lot was drawn.
    ...(isFirst ? { rereads: 0, failedEdits: 0 } : setbacksIn(request.history)),
    forgone: trial.isWithheld ? (isFirst ? -atRisk : Math.max(0, savedPerCall)) : 0,
    isFinished,
  };
}
