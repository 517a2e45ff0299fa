import { expect, test } from 'vitest';
import type { Call } from '../../shared/api/sessions.ts';
import { callsOf, logOf, ticksUpTo } from './timeline.ts';

function call(action: string, reason: string, more: Partial<Call> = {}) {
  const decision = { action, reason, detail: reason };
  return { conversationId: 'main', kind: 'turn', status: 200, at: 0, decision, ...more } as Call;
}

function log(...calls: Call[]) {
  return logOf(callsOf(calls, 'main')).map(({ kind, from, to }) => `${kind} ${from}-${to}`);
}

test('calls held for one reason are one entry, and every checkpoint is its own', () => {
  const calls = [
    call('hold', 'small'),
    call('hold', 'small'),
    call('hold', 'dear'),
    call('cut', 'paid'),
    call('cut', 'paid'),
  ];
  expect(log(...calls)).toEqual(['cut 5-5', 'cut 4-4', 'hold 3-3', 'hold 1-2']);
});

test('a refetch, a cache miss and a failure each get an entry in their place', () => {
  const held = (more?: Partial<Call>) => call('hold', 'small', more);
  expect(log(held(), held({ refetch: true, cacheMiss: true }), held(), held({ status: 529 }))).toEqual([
    'failure 4-4',
    'hold 3-3',
    'cache-miss 2-2',
    'refetch 2-2',
    'hold 1-2',
  ]);
});

test('side calls and other conversations take no number', () => {
  const calls = [
    call('pass', 'side', { kind: 'side' }),
    call('cut', 'paid', { conversationId: 'a1' }),
    call('cut', 'paid'),
  ];
  expect(log(...calls)).toEqual(['cut 1-1']);
});

test('the axis counts calls in round numbers', () => {
  expect(ticksUpTo(1)).toEqual([1]);
  expect(ticksUpTo(124)).toEqual([20, 40, 60, 80, 100, 120]);
  expect(ticksUpTo(5200)).toEqual([1000, 2000, 3000, 4000, 5000]);
});
