// What the user and the client said in a run of messages.
import type { Dialect } from './dialect.ts';
import type { Turn } from './history.ts';

export function promptOf(turns: readonly Turn[], dialect: Dialect): string | undefined {
  const blocks = turns.filter(({ source }) => source.role === 'user').flatMap((turn) => turn.entries);
  const prompts = blocks.flatMap(({ block }) =>
    block.type === 'text' ? (dialect.promptIn(block.text ?? '') ?? []) : [],
  );
  return prompts.length > 0 ? prompts.join('\n') : undefined;
}

/** The last working directory that these messages' notices name. Tool output has no say. */
export function workingDirectoryOf(turns: readonly Turn[], dialect: Dialect): string | undefined {
  const named = turns
    .flatMap((turn) => turn.entries)
    .flatMap(({ block }) => dialect.workingDirectoryIn(block.text ?? '') ?? []);
  return named.at(-1);
}
