import { expect, onTestFinished, test } from 'vitest';
import { throwawayFolder } from '../../../test/support/folders.ts';
import { eraseForecasts, readFinishedForecasts, readSessionForecasts } from '../../store/forecasts.ts';
import { openStore } from '../../store/store.ts';
import { textFeatures } from '../../core/predictor/features.ts';
import { createForecaster } from './forecaster.ts';
import { seedPrompts } from './learning.ts';
import { describePrompts } from './reports.ts';

const progress = (fields = {}) => ({
  sessionId: 's',
  project: '/shop',
  model: 'claude-opus-5-6',
  promptKey: 'k',
  prompt: 'ship it',
  promptIndex: 0,
  callsSoFar: 0,
  contextTokens: 30_000,
  at: 0,
  ...fields,
});

function setUp() {
  const store = openStore(throwawayFolder());
  onTestFinished(() => store.close());
  const erasers = [];
  const start = () => createForecaster({ store, events: { publish() {} }, onErase: (eraser) => erasers.push(eraser) });
  return { store, start, erasers };
}

function play(forecaster, fields, calls, finishes = true) {
  for (let made = 0; made < calls; made++) {
    forecaster.observe(progress({ ...fields, callsSoFar: made }), finishes && made === calls - 1);
  }
}

test('learns from finished prompts, knows the same after a restart, and unlearns what is deleted', () => {
  const { store, start, erasers } = setUp();
  const forecaster = start();
  const before = forecaster.callsToCome(progress({ sessionId: 'before' }));
  for (let at = 0; at < 8; at++) play(forecaster, { sessionId: `s${at}`, at }, 40);
  const after = forecaster.callsToCome(progress({ sessionId: 'after' }));
  expect(after).toBeGreaterThan(1.5 * before);
  expect(start().callsToCome(progress({ sessionId: 'after' }))).toBeCloseTo(after, 9);

  for (const erase of erasers) erase();
  store.write(eraseForecasts);
  expect(forecaster.callsToCome(progress({ sessionId: 'after' }))).toBe(before);
});

test('a restart in the middle of a prompt keeps its first forecast', () => {
  const { start } = setUp();
  const first = start();
  play(first, {}, 5, false);
  const later = progress({ callsSoFar: 5, contextTokens: 400_000 });
  expect(start().callsToCome(later)).toBe(first.callsToCome(later));
});

test('an agent that is woken after it finished is learnt once, with all its calls', () => {
  const { store, start } = setUp();
  const forecaster = start();
  play(forecaster, {}, 2);
  forecaster.observe(progress({ callsSoFar: 2 }), false);
  forecaster.observe(progress({ callsSoFar: 3 }), true);
  expect(store.read((db) => readFinishedForecasts(db, 10))).toMatchObject([{ calls: 4 }]);
  expect(forecaster.adaptation().learntFrom).toBe(1);
});

test('an interrupted prompt is shown as such, and teaches nothing', () => {
  const { store, start } = setUp();
  const forecaster = start();
  play(forecaster, {}, 3, false);
  play(forecaster, { promptKey: 'next', promptIndex: 1, at: 10 }, 30, false);
  const prompts = describePrompts(
    store.read((db) => readSessionForecasts(db, 's')),
    [12],
  );
  expect(prompts).toMatchObject([
    { position: 1, state: 'interrupted', calls: 3, checkpoints: 0 },
    { position: 2, state: 'running', calls: 30, checkpoints: 1 },
  ]);
  expect(prompts[1].revised).toBeGreaterThan(30);
  expect(forecaster.adaptation().learntFrom).toBe(0);
});

test('seeding twice counts once, leaves live sessions alone, and reaches a running forecaster', () => {
  const { store, start } = setUp();
  const forecaster = start();
  play(forecaster, { sessionId: 'live' }, 2);
  const past = ['live', 'old'].map((sessionId) => ({
    ...progress({ sessionId, promptKey: 'msg' }),
    features: textFeatures('ship it'),
    situation: { promptIndex: 0, contextTokens: 30_000, earlierCalls: [] },
    calls: 9,
  }));
  expect([1, 2].map((now) => store.write((db) => seedPrompts(db, past, now)))).toEqual([1, 1]);
  expect(forecaster.adaptation().learntFrom).toBe(2);
});
