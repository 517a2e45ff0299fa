import { expect, test } from 'vitest';
import { describeWouldSave } from '../../shared/report/bill.ts';
import { describeTokensSaved, savingOf } from './wording.ts';

const bill = (cost, baseline, more = {}) => ({
  currency: 'list',
  cost,
  baseline,
  wouldSave: 0,
  unpricedCalls: 0,
  limits: [],
  ...more,
});

test('a loss is called a loss', () => {
  expect(savingOf(bill(3, 4))).toEqual({ word: 'Saved', lead: '$1.00', aside: '25%', tone: 'good' });
  expect(savingOf(bill(5, 4))).toEqual({ word: 'Lost', lead: '$1.00', aside: '25%', tone: 'bad' });
  expect([4000, -4000].map(describeTokensSaved)).toEqual(['4K tokens saved', '4K tokens added']);
  expect([0.5, -0.5].map((wouldSave) => describeWouldSave(bill(1, 1, { wouldSave })))).toEqual([
    'would save $0.50',
    'would lose $0.50',
  ]);
});

test('a plan’s saving is a share of its limit, and until that is known a share of its use', () => {
  expect(savingOf(bill(3, 4, { currency: 'plan' }))).toMatchObject({ lead: '25%', unit: 'of plan use' });
  expect(savingOf(bill(3, 4, { currency: 'plan', limits: [{ name: 'weekly', savedPoints: 2.5 }] }))).toMatchObject({
    lead: '2.5%',
    unit: 'of the weekly limit',
    aside: '25%',
  });
});

test('a difference too small to show is neither a gain nor a loss', () => {
  expect(savingOf(bill(1.00001, 1))).toMatchObject({ word: 'Saved', lead: '$0.00', tone: undefined });
  expect(describeWouldSave(bill(1, 1, { wouldSave: -0.00001 }))).toBe('would save $0.00');
});

test('calls that have no price claim no saving, unless others have one', () => {
  expect(savingOf(bill(0, 0, { unpricedCalls: 2 }))).toMatchObject({ lead: '–', tone: undefined });
  expect(savingOf(bill(3, 4, { unpricedCalls: 2 }))).toMatchObject({ lead: '$1.00', aside: '25%' });
});
