// Where a history's rounds pass from one age to the next.
import { type History, tokensOf } from '../history/history.ts';
import { ARCHIVE_ROUNDS } from './archive.ts';
import type { Age } from './fold.ts';

/** How many rounds, from the start, are of that age or older. */
export interface Ages {
  archived: number;
  finished: number;
}

const ANSWERS_IN_VIEW = 3;

/** `horizon` is in estimated tokens of the client's history, back from its end. */
export function agesOf(history: History, horizon: number, foldable: number): Ages {
  const { rounds, turns } = history;
  const oldest = tokensOf(history) - horizon;
  let archived = 0;
  const endsBeforeHorizon = (count: number): boolean =>
    (turns[(rounds[count - 1]?.to ?? Infinity) - 1]?.tokensSoFar ?? Infinity) < oldest;
  while (archived + ARCHIVE_ROUNDS <= foldable && endsBeforeHorizon(archived + ARCHIVE_ROUNDS))
    archived += ARCHIVE_ROUNDS;

  let answers = 0;
  const lastOld = rounds.findLastIndex(
    ({ calls, reply }) => calls.length === 0 && reply.at(-1)?.block.type === 'text' && ++answers > ANSWERS_IN_VIEW,
  );
  return { archived, finished: Math.max(archived, lastOld + 1) };
}

export function ageOf(round: number, { archived, finished }: Ages): Age {
  if (round < archived) return 'archived';
  return round < finished ? 'finished' : 'recent';
}
