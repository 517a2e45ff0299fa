// What one window of an account's learning meter has shown so far: the meters' readings, and the use that went through
// Plateau between them.
import type { Meter } from '../../../shared/meters.ts';
import { addUse, NO_USE, type Unweighted } from './plan.ts';

/** By meter id. */
type Shown = Record<string, Pick<Meter, 'utilization' | 'resetsAt'> | null>;

export interface Readings {
  first: Shown;
  last: Shown;
  use: Unweighted;
  /** The meters lag, so the latest call is not yet in its own reply's reading. */
  uncounted: Unweighted;
}

export interface MeteredWindow {
  use: Unweighted;
  /** How far the learning meter moved meanwhile, where 1 is the whole limit. */
  moved: number;
  /** The same for each other meter that did not reset in between, by its id. */
  othersMoved: Record<string, number>;
  /** The learning meter stood at nothing at first. */
  isFromEmpty: boolean;
}

/** After a call whose reply carried these meters. Undefined until one has carried the learning meter, `meterId`. */
export function readingsAfter(
  before: Readings | undefined,
  meterId: string,
  meters: readonly Meter[],
  use: Unweighted,
): Readings | undefined {
  const shown: Shown = Object.fromEntries(
    meters.map(({ id, utilization, resetsAt }) => [id, { utilization, resetsAt }]),
  );
  const reading = shown[meterId];
  if (!reading) return before && { ...before, uncounted: addUse(before.uncounted, use) };
  // A meter that has fallen counts against a new limit, of which the earlier calls say nothing.
  if (!before || reading.utilization < (before.last[meterId]?.utilization ?? 0))
    return { first: shown, last: shown, use: NO_USE, uncounted: use };
  return { ...before, last: { ...before.last, ...shown }, use: addUse(before.use, before.uncounted), uncounted: use };
}

export function meteredWindowOf({ first, last, use }: Readings, meterId: string): MeteredWindow {
  const moved = (id: string): number => (last[id]?.utilization ?? 0) - (first[id]?.utilization ?? 0);
  const others = Object.keys(first).filter(
    (id) => id !== meterId && first[id] && first[id].resetsAt === last[id]?.resetsAt && moved(id) >= 0,
  );
  return {
    use,
    moved: moved(meterId),
    othersMoved: Object.fromEntries(others.map((id) => [id, moved(id)])),
    isFromEmpty: first[meterId]?.utilization === 0,
  };
}
