const AREAS = {
  shop: ['baskets', 'coupons', 'orders', 'reviews'],
  people: ['accounts', 'badges', 'teams', 'invites'],
  depot: ['crates', 'docks', 'routes', 'vans'],
};

let seed = 90_210;

function choose(choices) {
  seed = (seed * 69621) % 2147483647;
  return choices[seed % choices.length];
}

const MISSING = 'if (!row) return done(null, { status: 404 });';
const FIND = (table) => `const row = await find(store, '${table}', request.id);\n  if (!row) return { status: 404 };`;

// A kind gives a handler's old body, its new body, and what it does to a table.
const KINDS = {
  show: ({ table, field, status }) => ({
    old: `fetchRow(db, '${table}', request.id, (error, row) => {
    if (error) return done(error);
    ${MISSING}
    if (row.archived) return done(null, { status: ${status} });
    done(null, { status: 200, body: { id: row.id, ${field}: row.${field} } });
  });`,
    next: `${FIND(table)}
  return row.archived ? { status: ${status} } : { status: 200, body: { id: row.id, ${field}: row.${field} } };`,
    act(rows, row) {
      if (!row) return { status: 404 };
      return row.archived ? { status } : { status: 200, body: { id: row.id, [field]: row[field] } };
    },
  }),
  list: ({ table, field, limit }) => ({
    old: `listRows(db, '${table}', (error, rows) => {
    if (error) return done(error);
    const ids = rows.filter((row) => row.${field} < ${limit}).map((row) => row.id);
    done(null, { status: 200, body: ids });
  });`,
    next: `const rows = await live(store, '${table}');
  return { status: 200, body: rows.filter((row) => row.${field} < ${limit}).map((row) => row.id) };`,
    act: (rows) => ({
      status: 200,
      body: Object.keys(rows)
        .filter((id) => !rows[id].archived && rows[id][field] < limit)
        .sort(),
    }),
  }),
  raise: ({ table, field, limit, status, audit }) => ({
    old: `fetchRow(db, '${table}', request.id, (error, row) => {
    if (error) return done(error);
    ${MISSING}
    const ${field} = row.${field} + request.by;
    if (${field} > ${limit}) return done(null, { status: ${status} });
    patchRow(db, '${table}', row.id, { ${field} }, (error, saved) => {
      if (error) return done(error);
      done(null, { status: 200, body: saved });
    });
  });`,
    next: `${FIND(table)}
  row.${field} += request.by;
  if (row.${field} > ${limit}) return { status: ${status} };
  await store.put('${table}', row);
  ${audit}
  return { status: 200, body: row };`,
    act(rows, row, { by }) {
      if (!row) return { status: 404 };
      if (row[field] + by > limit) return { status };
      row[field] += by;
      return { status: 200, body: row };
    },
  }),
  archive: ({ table, field, status, audit }) => ({
    old: `fetchRow(db, '${table}', request.id, (error, row) => {
    if (error) return done(error);
    if (!row || row.archived) return done(null, { status: ${status} });
    patchRow(db, '${table}', row.id, { archived: true, ${field}: 0 }, (error) => {
      if (error) return done(error);
      done(null, { status: 200, body: row.${field} });
    });
  });`,
    next: `const row = await find(store, '${table}', request.id);
  if (!row || row.archived) return { status: ${status} };
  await store.put('${table}', { ...row, archived: true, ${field}: 0 });
  ${audit}
  return { status: 200, body: row.${field} };`,
    act(rows, row) {
      if (!row || row.archived) return { status };
      rows[row.id] = { ...row, archived: true, [field]: 0 };
      return { status: 200, body: row[field] };
    },
  }),
  delete: ({ table, status, audit }) => ({
    old: `dropRow(db, '${table}', request.id, (error, existed) => {
    if (error) return done(error);
    done(null, { status: existed ? 204 : ${status} });
  });`,
    next: `if (!(await find(store, '${table}', request.id))) return { status: ${status} };
  await store.remove('${table}', request.id);
  ${audit}
  return { status: 204 };`,
    act(rows, row) {
      if (!row) return { status };
      delete rows[row.id];
      return { status: 204 };
    },
  }),
};

function examples({ table, field, limit }, act) {
  const row = (id, value, archived) => [id, { id, label: `Row ${id}`, [field]: value, archived }];
  const before = {
    [table]: Object.fromEntries([
      row('m', limit - 2, false),
      row('c', 1, false),
      row('x', 2, true),
      row('f', limit, false),
    ]),
  };
  return ['m', 'x', 'f', 'absent'].map((id) => {
    const request = { id, by: 2 };
    const after = structuredClone(before);
    return { before, request, reply: act(after[table], after[table][id], request), after };
  });
}

const importsFor = (names, body) => names.filter((name) => body.includes(`${name}(`)).join(', ');

const start = {};
const solution = {};
const expected = [];

for (const [area, tables] of Object.entries(AREAS)) {
  for (const table of tables) {
    for (const kind of [choose(['show', 'list']), 'raise', choose(['archive', 'delete'])]) {
      const name = `${kind}-${table}`;
      const traits = {
        table,
        field: choose(['credit', 'level', 'slots', 'points']),
        limit: choose([10, 25, 99, 500]),
        status: choose([403, 409, 410, 422]),
        audit: `store.audit('${name}');`,
      };
      const { old, next, act } = KINDS[kind](traits);
      const path = `handlers/${area}/${name}.js`;
      start[path] =
        `import { ${importsFor(['dropRow', 'fetchRow', 'listRows', 'patchRow'], old)} } from '../../lib/legacy-store.js';

export function handle(db, request, done) {
  ${old}
}
`;
      solution[path] = `import { ${importsFor(['find', 'live'], next)} } from '../../lib/rows.js';

export async function handle(store, request) {
  ${next}
}
`;
      expected.push({ path: `${area}/${name}`, cases: examples(traits, act) });
    }
  }
}

export default { start, solution, checks: { 'expected.json': JSON.stringify(expected) } };
