import { expect, test } from 'vitest';
import type { Totals } from '../../shared/api/totals.ts';
import { savingOf } from './wording.ts';

const totals = (costUsd: number, baselineUsd: number) =>
  ({ costUsd, baselineUsd, savedUsd: baselineUsd - costUsd }) as Totals;

test('a loss is called a loss', () => {
  expect(savingOf(totals(3, 4))).toEqual({ word: 'Saved', amount: '$1.00', share: '25%', tone: 'good' });
  expect(savingOf(totals(5, 4))).toEqual({ word: 'Lost', amount: '$1.00', share: '25%', tone: 'bad' });
});

test('a difference too small to show is neither a gain nor a loss', () => {
  expect(savingOf(totals(1.00001, 1))).toMatchObject({ word: 'Saved', amount: '$0.00', tone: undefined });
});
