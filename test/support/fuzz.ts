/** How many cases a seeded test tries: few in CI, and FUZZ_FACTOR times as many on request. */
export function fuzzRuns(usual: number): number {
  const factor = Number(process.env.FUZZ_FACTOR ?? 1);
  if (!(factor > 0)) throw new Error(`FUZZ_FACTOR must be a positive number, not "${process.env.FUZZ_FACTOR}".`);
  return Math.ceil(usual * factor);
}
