import { LISTED } from '../../models/catalog.ts';
import { expect, test } from 'vitest';
import { seededDraws } from '../../../test/support/fuzz.ts';
import { listPrices } from '../../core/cost/cost-model.ts';
import { summarize } from './summary.ts';

/** Sessions differ in size and in how long their prompts run. Checkpoints multiply the calls by `effect`. */
function simulate(seed, sessions, effect) {
  const uniform = seededDraws(seed);
  const normal = () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
  const prompts = Array.from({ length: sessions }, (_, session) => {
    const own = 2.5 + 0.6 * normal();
    return Array.from({ length: 1 + Math.floor(12 * uniform()) }, () => {
      const withheld = Number(uniform() < 0.5);
      const calls = Math.exp(own + 0.8 * normal()) * (withheld ? 1 : effect);
      const rest = { currency: 'list', rereads: 0, failedEdits: 0, forgone: withheld * 0.01, finished: 1 };
      return { sessionId: `s${session}`, withheld, calls, cost: calls / 10, ...rest };
    });
  });
  return summarize(prompts.flat(), listPrices(LISTED), true);
}

const trials = (count, sessions, effect) =>
  Array.from({ length: count }, (_, seed) => simulate(seed, sessions, effect));
const shareOf = (summaries, holds) => summaries.filter(holds).length / summaries.length;
const callsIn = ({ differences }) => differences.find(({ id }) => id === 'calls');

test.each([12, 60])('over %d sessions, the interval holds the true effect about 95 times in 100', (sessions) => {
  const held = shareOf(trials(400, sessions, 1.1), (each) => callsIn(each).low <= 0.1 && callsIn(each).high >= 0.1);
  expect(held).toBeGreaterThan(0.925);
  expect(held).toBeLessThan(0.975);
});

test('a planted rise of 30% in the calls is found, and none is seen where there is none', () => {
  expect(shareOf(trials(40, 200, 1.3), ({ isHarmful }) => isHarmful)).toBeGreaterThan(0.9);
  expect(shareOf(trials(40, 200, 1), ({ isHarmful }) => isHarmful)).toBeLessThan(0.06);
  expect(simulate(1, 200, 1.3).verdict).toContain('careful level');
});

test('with little work it says how much more is needed, and shows no interval', () => {
  expect(simulate(1, 3, 1.3)).toMatchObject({
    differences: [],
    isHarmful: false,
    verdict: expect.stringMatching(/too early.*\d+ more/),
  });
});
