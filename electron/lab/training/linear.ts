// Penalised linear and logistic regression on sparse rows.
import { dot, type SparseVector } from '../../core/predictor/features.ts';

export interface Example {
  vector: SparseVector;
  target: number;
  weight: number;
}

const MAX_STEPS = 200;
const TOLERANCE = 1e-7;
const NEWTON_STEPS = 6;

/** Minimises the weighted squared error plus the squared weights, by conjugate gradients. */
export function fitRidge(examples: readonly Example[], size: number): Float64Array {
  const weights = new Float64Array(size);
  const residual = new Float64Array(size);
  for (const { vector, target, weight } of examples) addSparse(residual, vector, target * weight);
  const direction = residual.slice();
  let error = inner(residual, residual);
  const enough = error * TOLERANCE;

  for (let step = 0; step < MAX_STEPS && error > enough; step++) {
    const curved = direction.slice();
    for (const { vector, weight } of examples) addSparse(curved, vector, dot(vector, direction) * weight);
    const length = error / inner(direction, curved);
    combine(weights, 1, direction, length);
    combine(residual, 1, curved, -length);
    const previous = error;
    error = inner(residual, residual);
    combine(direction, error / previous, residual, 1);
  }
  return weights;
}

/** Targets are 0 or 1. Each Newton step is a ridge regression. */
export function fitLogistic(examples: readonly Example[], size: number): Float64Array {
  let weights: Float64Array = new Float64Array(size);
  for (let step = 0; step < NEWTON_STEPS; step++) {
    const linearised = examples.map(({ vector, target, weight }) => {
      const logit = dot(vector, weights);
      const chance = 1 / (1 + Math.exp(-logit));
      const variance = Math.max(chance * (1 - chance), 1e-4);
      return { vector, target: logit + (target - chance) / variance, weight: weight * variance };
    });
    weights = fitRidge(linearised, size);
  }
  return weights;
}

function addSparse(total: Float64Array, { indexes, values }: SparseVector, factor: number): void {
  for (let at = 0; at < indexes.length; at++) {
    const index = indexes[at] ?? 0;
    total[index] = (total[index] ?? 0) + (values[at] ?? 0) * factor;
  }
}

/** a = a × keep + b × factor */
function combine(a: Float64Array, keep: number, b: Float64Array, factor: number): void {
  for (let at = 0; at < a.length; at++) a[at] = (a[at] ?? 0) * keep + (b[at] ?? 0) * factor;
}

function inner(a: Float64Array, b: Float64Array): number {
  let total = 0;
  for (let at = 0; at < a.length; at++) total += (a[at] ?? 0) * (b[at] ?? 0);
  return total;
}
