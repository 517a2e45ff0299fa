import { expect, test } from 'vitest';
import { seededDraws } from '../../../test/support/fuzz.ts';
import { summarizeCaps } from './caps.ts';

const USUAL_FAILURES = 0.2;

/** Sessions differ in how long their prompts run and how often edits fail. The caps multiply the cost, and add failures. */
function simulate(seed, sessions, { cost = 1, failures = 0 }) {
  const uniform = seededDraws(seed);
  const normal = () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
  const poisson = (mean, left = uniform()) => (left < Math.exp(-mean) ? 0 : 1 + poisson(mean, left * uniform()));
  const prompts = Array.from({ length: sessions }, (_, session) => {
    const [size, clumsiness] = [2.2 + 0.6 * normal(), 2 * uniform()];
    return Array.from({ length: 1 + Math.floor(12 * uniform()) }, () => {
      const isCapped = uniform() < 0.5;
      const calls = Math.exp(size + 0.8 * normal());
      return {
        sessionId: `s${session}`,
        caps: 'prompts at low',
        isCapped,
        calls,
        cost: (calls / 10) * Math.exp(0.3 * normal()) * (isCapped ? cost : 1),
        failedEdits: poisson(clumsiness * (USUAL_FAILURES + (isCapped ? failures : 0))),
        isInterrupted: uniform() < 0.1,
      };
    });
  });
  return summarizeCaps(prompts.flat())[0];
}

const PLANTED = { cost: 0.75, failures: 0.2 };
const trials = (count, sessions, planted) =>
  Array.from({ length: count }, (_, seed) => simulate(seed, sessions, planted));
const shareOf = (summaries, holds) => summaries.filter(holds).length / summaries.length;

test('each interval holds the truth about 95 times in 100', () => {
  const summaries = trials(400, 30, PLANTED);
  for (const [outcome, truth] of Object.entries({ cost: -0.25, calls: 0, failedEdits: 0.2, interruptions: 0 })) {
    const held = shareOf(summaries, ({ differences }) =>
      differences.some(({ id, low, high }) => id === outcome && low <= truth && truth <= high),
    );
    expect(Math.abs(held - 0.95), outcome).toBeLessThan(0.025);
  }
});

test('a planted saving of 25% and a planted rise in failed edits are both found, and neither where there is none', () => {
  const both = /take about \d+% off a prompt’s cost, but failed edits rose/;
  expect(shareOf(trials(40, 150, PLANTED), ({ verdict }) => both.test(verdict))).toBeGreaterThan(0.89);
  expect(shareOf(trials(40, 150, {}), ({ verdict }) => /take about|harm:/.test(verdict))).toBeLessThan(0.08);
});

test('other caps are judged apart, the latest first, and a prompt with no price spoils nothing', () => {
  const prompt = (caps, session, isCapped, cost = 1) => {
    return { sessionId: `s${session}`, caps, isCapped, cost, calls: 3, failedEdits: 0, isInterrupted: false };
  };
  const earlier = [1, 2, 3, 4, 5].flatMap((session) => [prompt('a', session, true, 0.5), prompt('a', session, false)]);
  const [latest, first] = summarizeCaps([...earlier, prompt('a', 6, true, Number.NaN), prompt('b', 7, true)]);
  expect(latest).toMatchObject({ caps: 'b', differences: [], verdict: expect.stringContaining('too early') });
  expect(first.differences[0].value).toBeCloseTo(-0.5);
});
