import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createDb } from '../db.js';
import { loadOrder, loadOrders } from '../orders.js';

const db = createDb({
  customers: { 1: { name: 'North' }, 2: { name: 'South', discount: 0.1 } },
  orders: {
    a: { customerId: 1, lines: [{ cents: 250, count: 2 }] },
    b: { customerId: 2, lines: [{ cents: 333, count: 3 }] },
    gone: { cancelled: true },
    orphan: { customerId: 9, lines: [] },
  },
});

test('resolves to an order', async () =>
  assert.deepEqual(await loadOrder(db, 'a'), { id: 'a', customer: 'North', total: 500 }));
test('rounds a discounted total', async () => assert.equal((await loadOrder(db, 'b')).total, 899));
test('rejects a cancelled order', () => assert.rejects(loadOrder(db, 'gone'), /was cancelled/));
test('rejects a missing customer', () => assert.rejects(loadOrders(db, ['a', 'orphan']), /No customers row 9/));
test('keeps the order of the ids', async () =>
  assert.deepEqual(
    (await loadOrders(db, ['b', 'a'])).map((order) => order.id),
    ['b', 'a'],
  ));
test('resolves an empty list', async () => assert.deepEqual(await loadOrders(db, []), []));
test('starts every order at once', async () => {
  const asked = [];
  void loadOrders({ get: (table, id) => asked.push(id) }, ['a', 'b']);
  await new Promise(setImmediate);
  assert.deepEqual(asked, ['a', 'b']);
});
