// Learns the size of a plan's limits. Each window gives one reading of it: the use that went through Plateau, divided by
// how far the meter moved. The size changes with an upgrade or at the provider's wish, so only the latest period counts.
import type { PlanWeights } from '../../../shared/plan.ts';
import { weighted } from './plan.ts';
import type { MeteredWindow } from './plan-window.ts';

/** A meter steps by 0.01, so a smaller move says little. */
export const LEAST_MOVE = 0.05;
const HALF_STEP = 0.005;
const LEAST_WINDOWS = 2;
/** A change too small to start a new period is followed within so many windows. */
const RECENT_WINDOWS = 20;
/** A new period needs so many windows on each side, and mean sizes that differ by this factor and so many standard errors. */
const CHANGE = { windows: 3, factor: 1.3, errors: 5 };

const total = (values: readonly number[]): number => values.reduce((sum, value) => sum + value, 0);

/** On a small move, the part of a step that the meter does not yet show would make the limit seem far larger. */
function sizeIn({ use, moved }: MeteredWindow, weights: PlanWeights): number {
  return weighted(use, weights) / (moved < 2 * LEAST_MOVE ? moved + HALF_STEP : moved);
}

/** Use elsewhere only ever makes a limit seem smaller, so the larger readings are the truer ones. */
function likelySize(windows: readonly MeteredWindow[], weights: PlanWeights): number {
  const sizes = windows.map((window) => sizeIn(window, weights)).sort((a, b) => a - b);
  return sizes[Math.floor(0.75 * sizes.length)] ?? Infinity;
}

/**
 * The windows that tell of the size, oldest first, divided wherever it changed. A window tells if the meter moved far
 * enough, or should have: after an upgrade, a day's work may hardly move it.
 */
export function periodsOf(all: readonly MeteredWindow[], weights: PlanWeights): MeteredWindow[][] {
  const used = all.filter(({ use }) => weighted(use, weights) > 0);
  const hasMoved = ({ moved }: MeteredWindow): boolean => moved >= LEAST_MOVE;
  const enoughUse = 2 * LEAST_MOVE * likelySize(used.filter(hasMoved).slice(-RECENT_WINDOWS), weights);
  return divided(
    used.filter((window) => hasMoved(window) || weighted(window.use, weights) >= enoughUse),
    weights,
  );
}

/** Divides at the place where the two sides differ most surely, and then each side again. */
function divided(windows: MeteredWindow[], weights: PlanWeights): MeteredWindow[][] {
  const sizes = windows.map((window) => Math.log(sizeIn(window, weights)));
  const [count, sum, squares] = [sizes.length, total(sizes), total(sizes.map((size) => size ** 2))];
  let best = { place: 0, errors: CHANGE.errors };
  for (let place = CHANGE.windows; place <= count - CHANGE.windows; place++) {
    const before = total(sizes.slice(0, place));
    const [earlier, later] = [before / place, (sum - before) / (count - place)];
    const variance = Math.max(1e-6, (squares - place * earlier ** 2 - (count - place) * later ** 2) / (count - 2));
    const gap = Math.abs(later - earlier);
    const errors = gap / Math.sqrt(variance * (1 / place + 1 / (count - place)));
    if (gap >= Math.log(CHANGE.factor) && errors > best.errors) best = { place, errors };
  }
  if (best.place === 0) return [windows];
  return [...divided(windows.slice(0, best.place), weights), ...divided(windows.slice(best.place), weights)];
}

/** By meter id, from the windows of the learning meter, oldest first. A size that is not yet known is left out. */
export function limitSizes(
  all: readonly MeteredWindow[],
  meterId: string,
  weights: PlanWeights,
): Record<string, number> {
  const period = periodsOf(all, weights).at(-1) ?? [];
  if (period.length < LEAST_WINDOWS) return {};
  const recent = period.slice(-RECENT_WINDOWS);
  const size = likelySize(recent, weights);
  const sizes = { [meterId]: size };
  for (const id of new Set(period.flatMap(({ othersMoved }) => Object.keys(othersMoved)))) {
    const ratio = ratioTo(id, recent) ?? ratioTo(id, period);
    if (ratio) sizes[id] = size * ratio;
  }
  return sizes;
}

/** Two meters count the same use, wherever it happened, so the ratio of their moves is free of use elsewhere. */
function ratioTo(id: string, windows: readonly MeteredWindow[]): number | undefined {
  const paired = windows.filter(({ othersMoved }) => id in othersMoved);
  const moved = total(paired.map(({ othersMoved }) => othersMoved[id] ?? 0));
  return moved >= LEAST_MOVE ? total(paired.map((window) => window.moved)) / moved : undefined;
}
