import { promptOf } from '../../clients/claude/wire/envelope.ts';
import { anchorAt, type History, openingOf, type Round } from '../history/history.ts';
import type { PromptProgress } from './ports.ts';

const prompts = new WeakMap<Round, string | undefined>();

function promptAfter(round: Round): string | undefined {
  if (!prompts.has(round)) prompts.set(round, promptOf(round.answers));
  return prompts.get(round);
}

/** Undefined where the user has typed nothing. */
export function progressIn(
  history: History,
): Pick<PromptProgress, 'promptKey' | 'prompt' | 'promptIndex' | 'callsSoFar'> | undefined {
  const prompted = history.rounds.filter(promptAfter);
  const round = prompted.at(-1);
  const turns = round?.answers ?? openingOf(history);
  const prompt = round ? promptAfter(round) : promptOf(turns);
  if (prompt === undefined) return undefined;
  const callsSoFar = history.rounds.length - (round ? round.index + 1 : 0);
  return { promptKey: anchorAt(history, turns.at(-1)?.end), prompt, promptIndex: prompted.length, callsSoFar };
}
