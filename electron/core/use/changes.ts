// What changed between one request of a conversation and the next. It is what a cache break is blamed on.
import { z } from 'zod';
import { BREAK_CAUSE_IDS, type BreakCause } from '../../../shared/cache-breaks.ts';

const causeSchema = z.enum(BREAK_CAUSE_IDS);

/** `at` is when the first request that had the change left. `name` is the server, tool or file. */
export const changeSchema = z.object({ at: z.number(), cause: causeSchema, name: z.string().default('') });
export type Change = z.infer<typeof changeSchema>;

/** The parts of a request on which its cache rests, each with a digest and the cause that a change to it would be. */
export const shapeSchema = z.array(z.object({ cause: causeSchema, name: z.string(), digest: z.string() }));
export type Shape = z.infer<typeof shapeSchema>;

/** The parts that were added, removed or altered. With no earlier shape, nothing is known to have changed. */
export function changesBetween(before: Shape, after: Shape, at: number): Change[] {
  if (before === after || before.length === 0) return [];
  const parts = Map.groupBy([...before, ...after], ({ cause, name }) => `${cause} ${name}`);
  return [...parts.values()].flatMap(([one, other]) =>
    one && one.digest !== other?.digest ? [{ at, cause: one.cause, name: one.name }] : [],
  );
}

/** The cause to name among these changes, with the names of all that changed in that way. */
export function blameAmong(changes: readonly Omit<Change, 'at'>[]): { cause: BreakCause; names: string[] } {
  const cause = BREAK_CAUSE_IDS.find((id) => changes.some((change) => change.cause === id)) ?? 'unknown';
  const names = changes.flatMap((change) => (change.cause === cause && change.name ? [change.name] : []));
  return { cause, names: [...new Set(names)] };
}
