import { LISTED } from '../../models/catalog.ts';
import { describe, expect, test } from 'vitest';
import { NO_CAPS } from '../../../shared/caps.ts';
import { simulateWeeks } from '../../../test/support/weeks.ts';
import { listPrices } from '../cost/cost-model.ts';
import { decideEffort, decideLaunch, resolveCaps } from './decide.ts';
import { costAs, costOfWork } from './estimate.ts';
import { ALL_CAPPED, NO_PRESSURE, pressureOf, SUBAGENTS_CAPPED } from './pressure.ts';

const OPUS = 'claude-opus-5-6';
const scope = (caps) => ({ ...NO_CAPS, ...caps });
const under = (caps, more = {}) => ({
  caps: resolveCaps([scope(caps)]),
  pressure: NO_PRESSURE,
  isLifted: false,
  lot: null,
  ...more,
});
const turn = (effort, more = {}) => ({
  model: OPUS,
  effort,
  isSubagent: false,
  isMovedByLot: false,
  mayChangeEffort: true,
  loweredTo: null,
  ...more,
});

test('a project overrides, exempts or inherits each cap, and its own caps hold always unless it says otherwise', () => {
  const user = scope({ effort: 'low', subagentEffort: 'low', exploreModel: 'haiku', when: 'tight' });
  expect(resolveCaps([scope({ effort: 'high', subagentEffort: 'none' }), user])).toEqual({
    effort: { value: 'high', when: 'always' },
    exploreModel: { value: 'haiku', when: 'tight' },
  });
  expect(resolveCaps([scope({ when: 'always' }), user]).effort).toEqual({ value: 'low', when: 'always' });
});

test('a cap lowers what is above it, and leaves alone what is below it or is no known level', () => {
  const sent = ['low', 'medium', 'max', '32000', null].map(
    (effort) => decideEffort(turn(effort), under({ effort: 'medium' })).effort,
  );
  expect(sent).toEqual([undefined, undefined, 'medium', undefined, undefined]);
  const moved = ['claude-haiku-4-5', 'claude-sonnet-4-6', 'claude-fable-5-2', 'a-gateway-model'].map(
    (model) => decideLaunch({ cap: 'subagentModel', model }, under({ subagentModel: 'sonnet' })).family,
  );
  expect(moved).toEqual([undefined, undefined, 'sonnet', undefined]);
});

test('where a new effort would cost the cache, the one that was last sent stays', () => {
  const cached = { mayChangeEffort: false };
  expect(decideEffort(turn('max', cached), under({ effort: 'low' }))).toEqual({
    outcome: 'keeps-cache',
    isInTrial: false,
  });
  expect(decideEffort(turn('max', { ...cached, isSubagent: true, loweredTo: 'low' }), under({})).effort).toBe('low');
});

test('a tight limit caps subagents first, and the trial never withholds that', () => {
  const caps = { effort: 'low', subagentEffort: 'low', when: 'tight' };
  const outcomes = [NO_PRESSURE, SUBAGENTS_CAPPED, ALL_CAPPED].map((pressure) =>
    [true, false].map(
      (isSubagent) => decideEffort(turn('max', { isSubagent }), under(caps, { pressure, lot: 'withheld' })).outcome,
    ),
  );
  expect(outcomes).toEqual([
    ['not-tight', 'not-tight'],
    ['lowered', 'not-tight'],
    ['lowered', 'lowered'],
  ]);
});

test('the effort on trial is raised only for a subagent that the lot moved', () => {
  const trial = under({ subagentModel: 'haiku', trialEffort: 'high' }, { lot: 'capped' });
  const sent = [true, false].map(
    (isMovedByLot) => decideEffort(turn('medium', { isSubagent: true, isMovedByLot }), trial).effort,
  );
  expect(sent).toEqual(['high', undefined]);
});

test('the estimate allows that Sonnet may have cost more than Opus would have', () => {
  const usage = { input: 0, cacheRead: 900_000, cacheWrite5m: 50_000, cacheWrite1h: 0, output: 10_000 };
  const work = { model: 'claude-sonnet-5-6', effort: 'medium', usage, calls: 20 };
  const { low, high } = costAs(work, { model: OPUS, effort: 'medium' }, listPrices(LISTED));
  expect(low).toBeLessThan(costOfWork(work, listPrices(LISTED)));
  expect(high).toBeCloseTo(2 * costOfWork(work, listPrices(LISTED)));
});

describe('pressure', () => {
  const HOUR = 3_600_000;
  const at = (utilization, hoursLeft, before = NO_PRESSURE) =>
    pressureOf({ lengthMs: 5 * HOUR, utilization, resetsAt: hoursLeft * HOUR }, before, 0);

  test('rises with the pace, holds while the pace eases a little, and ends at the reset', () => {
    expect([0.4, 0.44, 0.6].map((used) => at(used, 2.5))).toEqual([NO_PRESSURE, SUBAGENTS_CAPPED, ALL_CAPPED]);
    expect([0.4, 0.3].map((used) => at(used, 2.5, ALL_CAPPED))).toEqual([ALL_CAPPED, NO_PRESSURE]);
    expect([at(0.9, 0.1), at(1, 0.1), at(1, 0, ALL_CAPPED)]).toEqual([NO_PRESSURE, ALL_CAPPED, NO_PRESSURE]);
  });

  test('in simulated weeks it avoids four in five of the avoidable lock-outs, and seldom caps for nothing', () => {
    const { avoided, needlesslyCapped, stepsIn } = simulateWeeks({ users: 60, load: 0.5, firstSeed: 5000 });
    expect(avoided).toBeGreaterThanOrEqual(0.8);
    expect(needlesslyCapped).toBeLessThan(0.1);
    expect(stepsIn).toBeLessThan(1.2);
  }, 60_000);
});
