// How a call ended, read once from its result.
import type { Call, Entry } from './history.ts';
import { blocksOf, textOf } from './wire.ts';
import type { Action } from './action.ts';

export interface Outcome {
  action: Action;
  /** The result's text, less the client's reminders. */
  output: string;
  notices: readonly string[];
  failed: boolean;
  textOnly: boolean;
}

const outcomes = new WeakMap<Call, Outcome>();

export function outcomeOf(call: Call): Outcome {
  const known = outcomes.get(call);
  if (known) return known;
  const result = call.result?.block;
  const outcome = {
    action: call.action,
    ...call.dialect.splitResult(result ? textOf(result) : ''),
    failed: !result || result.is_error === true,
    textOnly: blocksOf(result?.content).every(({ type }) => type === 'text'),
  };
  outcomes.set(call, outcome);
  return outcome;
}

/** A file that Plateau writes for the agent to read. Its name stands for its content. */
export interface SavedFile {
  name: string;
  text: string;
}

export function savedFileOf(entry: Entry): SavedFile {
  return { name: `output-${entry.digest.slice(0, 10)}.txt`, text: textOf(entry.block) };
}

/** Output up to this long is quoted in the record, which costs less than a pointer to it. */
export const QUOTED_CHARACTERS = 200;
