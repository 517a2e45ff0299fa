import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setImmediate as tick } from 'node:timers/promises';
import { Bank } from '../bank.js';

function open(balances) {
  return new Bank({
    read: (account) => (account === 'stuck' ? new Promise(() => {}) : tick(balances[account])),
    async write(account, balance) {
      await tick();
      balances[account] = balance;
    },
  });
}

test('loses no deposit', async () => {
  const balances = { a: 0 };
  const bank = open(balances);
  await Promise.all(Array.from({ length: 20 }, () => bank.deposit('a', 5)));
  assert.equal(balances.a, 100);
});
test('never overdraws', async () => {
  const balances = { a: 10, b: 0, c: 0 };
  const bank = open(balances);
  await Promise.allSettled([bank.transfer('a', 'b', 8), bank.transfer('a', 'c', 8)]);
  assert.deepEqual(balances, { a: 2, b: 8, c: 0 });
});
test('opposite transfers finish', async () => {
  const balances = { a: 10, b: 10 };
  const bank = open(balances);
  await Promise.all([bank.transfer('a', 'b', 3), bank.transfer('b', 'a', 1)]);
  assert.deepEqual(balances, { a: 8, b: 12 });
});
test('keeps the order of calls', async () => {
  const balances = { a: 5, b: 0, c: 0 };
  const bank = open(balances);
  await Promise.all([bank.transfer('a', 'b', 5), bank.transfer('b', 'c', 5)]);
  assert.equal(balances.c, 5);
});
test('a failure blocks nothing', async () => {
  const balances = { a: 1, b: 0 };
  const bank = open(balances);
  await assert.rejects(bank.transfer('a', 'b', 2), /Insufficient/);
  await bank.deposit('a', 1);
  assert.equal(balances.a, 2);
});
test('unrelated accounts do not wait', async () => {
  const balances = { a: 0 };
  const bank = open(balances);
  void bank.deposit('stuck', 1);
  await bank.deposit('a', 1);
  assert.equal(balances.a, 1);
});
test('a transfer to itself makes no money', async () => {
  const balances = { a: 5 };
  await open(balances).transfer('a', 'a', 5);
  assert.equal(balances.a, 5);
});
