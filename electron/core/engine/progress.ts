import { anchorAt, type History, openingOf, type Round } from '../history/history.ts';
import type { PromptProgress } from './ports.ts';
import { promptOf } from '../history/prompts.ts';

const prompts = new WeakMap<Round, string | undefined>();

function promptAfter(round: Round, { dialect }: History): string | undefined {
  if (!prompts.has(round)) prompts.set(round, promptOf(round.answers, dialect));
  return prompts.get(round);
}

/** Undefined where the user has typed nothing. */
export function progressIn(
  history: History,
): Pick<PromptProgress, 'promptKey' | 'prompt' | 'promptIndex' | 'callsSoFar'> | undefined {
  const prompted = history.rounds.filter((round) => promptAfter(round, history));
  const round = prompted.at(-1);
  const turns = round?.answers ?? openingOf(history);
  const prompt = round ? promptAfter(round, history) : promptOf(turns, history.dialect);
  if (prompt === undefined) return undefined;
  const callsSoFar = history.rounds.length - (round ? round.index + 1 : 0);
  return { promptKey: anchorAt(history, turns.at(-1)?.end), prompt, promptIndex: prompted.length, callsSoFar };
}
