// What the user and the client said in a run of messages.
import type { Dialect } from './dialect.ts';
import { type History, openingOf, type Round, type Turn } from './history.ts';

export function promptOf(turns: readonly Turn[], dialect: Dialect): string | undefined {
  const blocks = turns.filter(({ source }) => source.role === 'user').flatMap((turn) => turn.entries);
  const prompts = blocks.flatMap(({ block }) =>
    block.type === 'text' ? (dialect.promptIn(block.text ?? '') ?? []) : [],
  );
  return prompts.length > 0 ? prompts.join('\n') : undefined;
}

/** The user's latest prompt at some point of a history. */
export interface Prompted {
  prompt: string | undefined;
  /** The round that it followed, and how many prompts have followed the opening. Undefined and 0 for the opening's. */
  round: Round | undefined;
  count: number;
}

const promptedBy = new WeakMap<Round, Prompted>();

/** After so many of the history's rounds, or after all. */
export function promptedAfter(history: History, count = history.rounds.length): Prompted {
  const { rounds, dialect } = history;
  let from = count;
  while (from > 0 && !promptedBy.has(rounds[from - 1] as Round)) from--;
  let prompted = promptedBy.get(rounds[from - 1] as Round) ?? {
    prompt: promptOf(openingOf(history), dialect),
    round: undefined,
    count: 0,
  };
  for (const round of rounds.slice(from, count)) {
    const prompt = promptOf(round.answers, dialect);
    // The text beside the result of a skill that the agent loaded is that skill's own.
    if (prompt && !round.calls.some(({ action }) => action.kind === 'instruction' && action.loadsSkill))
      prompted = { prompt, round, count: prompted.count + 1 };
    promptedBy.set(round, prompted);
  }
  return prompted;
}

/** The last working directory that these messages' notices name. Tool output has no say. */
export function workingDirectoryOf(turns: readonly Turn[], dialect: Dialect): string | undefined {
  const named = turns
    .flatMap((turn) => turn.entries)
    .flatMap(({ block }) => dialect.workingDirectoryIn(block.text ?? '') ?? []);
  return named.at(-1);
}
