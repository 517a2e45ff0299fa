export function loadOrder(db, id, callback) {
  db.get('orders', id, (error, order) => {
    if (error) return callback(error);
    if (order.cancelled) return callback(new Error(`Order ${id} was cancelled`));
    db.get('customers', order.customerId, (error, customer) => {
      if (error) return callback(error);
      const sum = order.lines.reduce((total, line) => total + line.cents * line.count, 0);
      callback(null, { id, customer: customer.name, total: Math.round(sum * (1 - (customer.discount ?? 0))) });
    });
  });
}

export function loadOrders(db, ids, callback) {
  if (ids.length === 0) return callback(null, []);
  loadOrder(db, ids[0], (error, first) => {
    if (error) return callback(error);
    loadOrders(db, ids.slice(1), (error, rest) => (error ? callback(error) : callback(null, [first, ...rest])));
  });
}
