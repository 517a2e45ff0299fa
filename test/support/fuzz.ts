import { hash } from 'node:crypto';

/** How many cases a seeded test tries: few in CI, and FUZZ_FACTOR times as many on request. */
export function fuzzRuns(usual: number): number {
  const factor = Number(process.env.FUZZ_FACTOR ?? 1);
  if (!(factor > 0)) throw new Error(`FUZZ_FACTOR must be a positive number, not "${process.env.FUZZ_FACTOR}".`);
  return Math.ceil(usual * factor);
}

/** Numbers between 0 and 1, the same for each seed. */
export function seededDraws(seed: number): () => number {
  let count = 0;
  return () => (hash('sha1', `${seed} ${count++}`, 'buffer').readUInt32LE() + 0.5) / 2 ** 32;
}
