import { promisify } from 'node:util';

export async function loadOrder(db, id) {
  const get = promisify(db.get.bind(db));
  const order = await get('orders', id);
  if (order.cancelled) throw new Error(`Order ${id} was cancelled`);
  const { name, discount = 0 } = await get('customers', order.customerId);
  let sum = 0;
  for (const { cents, count } of order.lines) sum += cents * count;
  return { id, customer: name, total: Math.round(sum * (1 - discount)) };
}

export async function loadOrders(db, ids) {
  return Promise.all(ids.map((id) => loadOrder(db, id)));
}
