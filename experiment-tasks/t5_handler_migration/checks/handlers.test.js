import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { Store } from '../lib/store.js';

async function assertHandles(path, { before, request, reply, after }) {
  const { handle } = await import(`../handlers/${path}.js`);
  const store = new Store(structuredClone(before));
  assert.deepEqual(await handle(store, request), reply);
  assert.deepEqual(store.tables, after);
  assert.deepEqual(store.audited, isDeepStrictEqual(before, after) ? [] : [path.split('/')[1]]);
}

for (const { path, cases } of JSON.parse(readFileSync('checks/expected.json', 'utf8'))) {
  test(`${path} behaves as before`, async () => {
    assert.doesNotMatch(readFileSync(`handlers/${path}.js`, 'utf8'), /import.*legacy-store/);
    for (const example of cases) await assertHandles(path, example);
  });
}

test('the rule from the first prompt holds in the last', async () => {
  const kept = { notes: { a: { id: 'a' } } };
  const before = { notes: { ...kept.notes, b: { id: 'b', archived: true }, c: { id: 'c', archived: true } } };
  await assertHandles('admin/purge', {
    before,
    request: { table: 'notes' },
    reply: { status: 200, body: 2 },
    after: kept,
  });
  await assertHandles('admin/purge', {
    before: kept,
    request: { table: 'notes' },
    reply: { status: 200, body: 0 },
    after: kept,
  });
});
