import { LISTED } from '../../models/catalog.ts';
import { statSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { predictionSchema } from '../../../shared/api/prediction.ts';
import { priceOf } from '../cost/prices.ts';
import { Adaptation } from './adaptation.ts';
import { outcomesOf, remainingCalls } from './calls.ts';
import { textFeatures } from './features.ts';
import { CURRENT_MODELS } from './models.ts';
import { predict } from './predict.ts';
import { SHIPPED } from './shipped.ts';

const QUESTION = 'what does this flag do?';
const MIGRATION = 'Migrate all 40 files in src/ from the old ORM to the new one, and update the tests';
const PLAN = `Implement the following plan:\n\n# Split the billing module\n\n${'- Refactor the invoices and add tests for every change\n'.repeat(60)}`;

const forecast = (task, knowledge = {}) =>
  predict(typeof task === 'string' ? { text: task } : task, {
    adaptation: new Adaptation(),
    prices: LISTED,
    ...knowledge,
  });
const opus = (...args) => forecast(...args).models.find(({ model }) => model === 'claude-opus-5-6');

describe('a forecast', () => {
  test.each(
    [QUESTION, PLAN, '修复登录页面的错误并添加测试', 'أصلح الخطأ', '🙂', '\ud800', '?'.repeat(5_000_000)].map(
      (text) => [text.slice(0, 20), text],
    ),
  )('of %j has ordered ranges for every model', (_, text) => {
    const { models, recommendation } = predictionSchema.parse(forecast(text));
    expect(models.map(({ model }) => model)).toContain(recommendation.model);
    for (const { calls, costUsd, baselineUsd, passRate } of models) {
      for (const { p10, p50, p90 } of [calls, costUsd, baselineUsd])
        expect(0 < p10 && p10 <= p50 && p50 < p90).toBe(true);
      expect(passRate > 0.3 && passRate < 1).toBe(true);
    }
  });

  test('leaves the default only for a new session whose task is all but sure to be short', () => {
    const usual = { model: 'claude-opus-5-6', effort: 'medium' };
    expect(opus(PLAN).calls.p50).toBeGreaterThan(4 * opus(QUESTION).calls.p50);
    expect(forecast(QUESTION).recommendation).toMatchObject({ model: 'claude-sonnet-5-6', strategy: 'compress' });
    expect(forecast({ text: QUESTION, position: 5 }).recommendation).toMatchObject(usual);
    expect(forecast(MIGRATION).recommendation).toMatchObject(usual);
    expect(forecast(PLAN).recommendation).toMatchObject({ ...usual, strategy: 'auto' });
  });

  test('has Sonnet cheaper than Opus where a task turns out short, and no cheaper where it runs long', () => {
    const sonnet = forecast(MIGRATION).models.find(({ model }) => model === 'claude-sonnet-5-6');
    expect(sonnet.costUsd.p10).toBeLessThan(0.6 * opus(MIGRATION).costUsd.p10);
    expect(sonnet.costUsd.p90).toBeGreaterThan(opus(MIGRATION).costUsd.p90);
  });

  test('late in a large session costs more, and leaves room to project', () => {
    const late = { text: QUESTION, position: 20, contextTokens: 600_000 };
    expect(opus(late).baselineUsd.p90).toBeGreaterThan(opus({ ...late, contextTokens: 40_000 }).baselineUsd.p90);
    expect(forecast(late).recommendation.strategy).toBe('auto');
  });

  test("uses the user's own prices", () => {
    const doubled = Object.fromEntries(
      Object.entries(priceOf('claude-opus-5-6', LISTED)).map(([kind, usd]) => [kind, 2 * usd]),
    );
    const own = opus(PLAN, { prices: { ...LISTED, own: { 'claude-opus-5-6': doubled } } });
    expect(own.baselineUsd.p50 / opus(PLAN).baselineUsd.p50).toBeCloseTo(2, 1);
  });

  test('says what it rests on, and when the language is one that it has not learnt', () => {
    expect(opus(PLAN).basis).toContain('no runs of Opus 5.6');
    expect(forecast('Исправь ошибку входа').notes.join()).toContain('English');
    expect(forecast(PLAN).notes.join()).not.toContain('English');
  });

  test('is the same whichever line ends the task has', () => {
    const task = 'Fix these:\n- the cart\n- the login';
    expect(textFeatures(task.replaceAll('\n', '\r\n'))).toEqual(textFeatures(task));
  });
});

test('a prompt that has outrun its forecast is expected to go on', () => {
  const outcomes = outcomesOf(SHIPPED.calls.context, 1);
  const remaining = [0, 10, 100, 10_000].map((made) => remainingCalls(outcomes, made));
  expect(remaining).toEqual(remaining.toSorted((a, b) => a - b));
  expect(remaining[0]).toBeGreaterThan(Math.E);
});

test('what is learnt counts most for the same words in the same project', () => {
  const adaptation = new Adaptation();
  const traits = (text, project) => ({ project, model: null, words: textFeatures(text).words });
  for (let time = 0; time < 30; time++) adaptation.learn(traits('ship it', '/shop'), Math.log(4), 40);
  const [same, otherProject, otherWords] = [
    traits('ship it', '/shop'),
    traits('ship it', '/blog'),
    traits('hello', '/blog'),
  ].map((each) => adaptation.shift(each));
  expect(4 * Math.exp(same)).toBeGreaterThan(25);
  expect(same > otherProject && otherProject > otherWords && otherWords > 0).toBe(true);
});

test('the shipped weights are small, and cover every current model', () => {
  expect(statSync(new URL('weights.json', import.meta.url)).size).toBeLessThan(2_000_000);
  for (const { model, measuredAs } of CURRENT_MODELS) {
    expect(priceOf(model, LISTED)).toBeDefined();
    expect(SHIPPED.pass.levels).toHaveProperty([measuredAs]);
  }
});
