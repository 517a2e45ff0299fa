import { expect, test } from 'vitest';
import { describeTokensSaved, describeWouldSave, savingOf } from './wording.ts';

const totals = (costUsd: number, baselineUsd: number, unpricedCalls = 0) => ({
  costUsd,
  baselineUsd,
  savedUsd: baselineUsd - costUsd,
  unpricedCalls,
});

test('a loss is called a loss', () => {
  expect(savingOf(totals(3, 4))).toEqual({ word: 'Saved', amount: '$1.00', share: '25%', tone: 'good' });
  expect(savingOf(totals(5, 4))).toEqual({ word: 'Lost', amount: '$1.00', share: '25%', tone: 'bad' });
  expect([4000, -4000].map(describeTokensSaved)).toEqual(['4K tokens saved', '4K tokens added']);
  expect([0.5, -0.5].map(describeWouldSave)).toEqual(['Auto would save $0.50', 'Auto would lose $0.50']);
});

test('a difference too small to show is neither a gain nor a loss', () => {
  expect(savingOf(totals(1.00001, 1))).toMatchObject({ word: 'Saved', amount: '$0.00', tone: undefined });
  expect(describeWouldSave(-0.00001)).toBe('Auto would save $0.00');
});

test('calls that have no price claim no saving, unless others have one', () => {
  expect(savingOf(totals(0, 0, 2))).toMatchObject({ amount: '–', share: '–', tone: undefined });
  expect(savingOf(totals(3, 4, 2))).toMatchObject({ amount: '$1.00', share: '25%' });
});
