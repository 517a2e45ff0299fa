import assert from 'node:assert/strict';
import { test } from 'node:test';
import { mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { BloomFilter, ConflictError, CorruptionError, Store } from '../index.js';

let seed = 1;
const random = (below) => (seed = (seed * 48271) % 2147483647) % below;
const names = (prefix, count) => Array.from({ length: count }, (_, index) => `${prefix}${index}`);
const keysOf = (entries) => entries.map(([key]) => key).join(' ');

/** `k=v` puts, `-k` deletes and `|` flushes. */
function after(script, options) {
  const folder = `${mkdtempSync('store-')}/data`;
  const store = new Store(folder, options);
  for (const step of script.split(' ')) {
    if (step === '|') store.flush();
    else if (step[0] === '-') store.delete(step.slice(1));
    else store.put(...step.split('='));
  }
  const files = (ending) =>
    readdirSync(folder)
      .filter((name) => name.endsWith(ending))
      .map((name) => `${folder}/${name}`);
  const damage = (ending, change) => writeFileSync(files(ending)[0], change(readFileSync(files(ending)[0])));
  return { store, folder, files, damage, reopen: () => new Store(folder, options) };
}

const flipByte = (place) => (bytes) => {
  bytes[place(bytes)] ^= 1;
  return bytes;
};

function filterOf(keys) {
  const filter = new BloomFilter(keys.length);
  for (const key of keys) filter.add(key);
  return filter;
}

test('a filter has no false negatives, also once restored', () => {
  const filter = BloomFilter.fromJSON(JSON.parse(JSON.stringify(filterOf(names('k', 500)))));
  assert.ok(names('k', 500).every((key) => filter.mightHave(key)));
});
test('a filter has few false positives', () => {
  const filter = filterOf(names('k', 1000));
  assert.ok(names('other', 3000).filter((key) => filter.mightHave(key)).length < 100);
});
test('gives the newest value', () => {
  const { store } = after('a=1 b=1 | a=2 | b=3');
  assert.deepEqual([store.get('a'), store.get('b'), store.get('c')], ['2', '3', undefined]);
});
test('a deletion hides an older table', () => assert.equal(after('a=1 | -a |').store.get('a'), undefined));
test('null is a value', () => {
  const { store, reopen } = after('a=1 |');
  store.put('a', null);
  store.compact();
  assert.deepEqual(reopen().scan(), [['a', null]]);
});
test('any string is a key', () => {
  const { store, reopen } = after('|');
  const keys = ['', '__proto__', 'a\nb', 'é'];
  for (const key of keys) store.put(key, key);
  assert.deepEqual(
    keys.map((key) => reopen().get(key)),
    keys,
  );
  store.flush();
  assert.equal(reopen().scan().length, 4);
});
test('refuses a bad key or value', () => {
  for (const entry of [
    [1, 1],
    ['a', undefined],
  ])
    assert.throws(() => after('|').store.put(...entry), TypeError);
});
test('values are copied', () => {
  const { store } = after('|');
  const value = [1];
  store.put('a', value);
  value.push(2);
  store.get('a').push(3);
  assert.deepEqual(store.get('a'), [1]);
});
test('a batch applies in order', () => {
  const { store } = after('|');
  store.batch([
    { type: 'put', key: 'a', value: 1 },
    { type: 'put', key: 'b', value: 1 },
    { type: 'delete', key: 'a' },
  ]);
  assert.equal(keysOf(store.scan()), 'b');
});
test('an invalid batch applies nothing', () => {
  const { store, reopen } = after('a=1');
  assert.throws(
    () =>
      store.batch([
        { type: 'delete', key: 'a' },
        { type: 'merge', key: 'b' },
      ]),
    TypeError,
  );
  assert.deepEqual([store.get('a'), reopen().get('a')], ['1', '1']);
});
test('recovers from the log', () => assert.equal(keysOf(after('a=1 | b=2 -a').reopen().scan()), 'b'));
test('a torn batch is dropped whole', () => {
  const { store, damage, reopen } = after('a=é');
  store.batch(names('k', 3).map((key) => ({ type: 'put', key, value: 1 })));
  damage('wal.log', (bytes) => bytes.subarray(0, -5));
  reopen().put('z', 1);
  assert.equal(keysOf(reopen().scan()), 'a z');
});
test('a damaged last line is dropped', () => {
  const { damage, reopen } = after('a=1 b=222222222');
  damage(
    'wal.log',
    flipByte((bytes) => bytes.length - 6),
  );
  assert.equal(keysOf(reopen().scan()), 'a');
});
test('earlier damage is an error', () => {
  const { damage, reopen } = after('a=1 b=2');
  damage(
    'wal.log',
    flipByte((bytes) => bytes.indexOf('\n') >> 1),
  );
  assert.throws(reopen, CorruptionError);
});
test('a damaged table is an error', () => {
  const { damage, reopen } = after('a=1 b=2 |');
  damage(
    '.sst',
    flipByte((bytes) => bytes.length >> 1),
  );
  assert.throws(() => reopen().scan(), CorruptionError);
});
test('removes a leftover file', () => {
  const { folder, files, reopen } = after('a=1');
  writeFileSync(`${folder}/half.tmp`, 'x');
  reopen();
  assert.deepEqual(files('.tmp'), []);
});
test('flushes at the limit', () => {
  const { tables, memtableKeys } = after('a=1 a=2 b=1 -c d=1', { memtableLimit: 3 }).store.stats();
  assert.deepEqual([tables, memtableKeys], [1, 1]);
});
test('a flush empties the log, and an empty one writes nothing', () => {
  const { files } = after('a=1 | |');
  assert.deepEqual([readFileSync(files('wal.log')[0]).length, files('.sst').length], [0, 1]);
});
test('keeps the order of many tables', () =>
  assert.equal(after(names('a=', 12).join(' | '), { maxTables: 99, memtableLimit: 1 }).reopen().get('a'), '11'));
test('a reopened store overwrites no table', () => {
  const { reopen } = after('a=1 |');
  const store = reopen();
  store.put('b', 1);
  store.flush();
  assert.equal(keysOf(reopen().scan()), 'a b');
});
test('compaction drops what is dead', () => {
  const { store, files } = after('a=1 b=1 | a=2 -b |');
  assert.equal(store.stats().tableEntries, 4);
  store.compact();
  assert.deepEqual([store.stats().tableEntries, files('.sst').length], [1, 1]);
});
test('compaction can leave nothing', () => {
  const { store, files } = after('a=1 | -a');
  store.compact();
  assert.deepEqual(files('.sst'), []);
});
test('compacts by itself', () =>
  assert.deepEqual(
    ['a=1 | b=1 |', 'a=1 | b=1 | c=1 |'].map((script) => after(script, { maxTables: 2 }).store.stats().tables),
    [2, 1],
  ));
test('scans a range', () =>
  assert.equal(keysOf(after('d=1 b=1 | a=1 c=1 e=1 -c').store.scan({ from: 'b', to: 'e' })), 'b d'));
test('scans a prefix backwards', () =>
  assert.equal(keysOf(after('ua=1 uc=1 | ub=1 v=1').store.scan({ prefix: 'u', reverse: true, limit: 2 })), 'uc ub'));
test('a limit of 0', () => assert.deepEqual(after('a=1').store.scan({ limit: 0 }), []));
test('a snapshot outlives a compaction', () => {
  const { store } = after('a=1 | b=1');
  const snapshot = store.snapshot();
  store.delete('a');
  store.put('b', 2);
  store.compact();
  assert.deepEqual([snapshot.get('b'), keysOf(snapshot.scan())], ['1', 'a b']);
});
test('a read stops at the first answer', () => {
  const { store } = after('a=1 | a=2 |');
  store.get('a');
  assert.equal(store.stats().tableReads, 1);
});
test('filters spare most reads', () => {
  const store = after(
    names('k', 300)
      .map((key) => `${key}=1`)
      .join(' '),
  ).reopen();
  for (const key of names('k1x', 300)) store.get(key);
  assert.ok(store.stats().tableReads < 60);
});
test('agrees with a map through random reopenings', () => {
  const { reopen } = after('|', { memtableLimit: 7, maxTables: 3 });
  const model = new Map();
  let store = reopen();
  for (let step = 0; step < 600; step++) {
    const key = `k${random(40)}`;
    if (random(3)) {
      store.put(key, step);
      model.set(key, step);
    } else {
      store.delete(key);
      model.delete(key);
    }
    if (random(25) === 0) store = reopen();
  }
  assert.deepEqual(new Map(store.scan()), model);
});
test('a transaction sees its start and its own writes', () => {
  const { store, reopen } = after('a=1 b=1');
  const work = store.begin();
  store.put('z', 1);
  work.delete('a');
  work.put('c', 1);
  assert.deepEqual([work.get('a'), keysOf(work.scan({ to: 'y' })), store.get('c')], [undefined, 'b c', undefined]);
  work.commit();
  assert.equal(keysOf(reopen().scan()), 'b c z');
});
test('a changed read is a conflict, also after a compaction', () => {
  const { store } = after('a=1');
  const work = store.begin();
  work.put('b', work.get('a'));
  store.delete('a');
  store.compact();
  assert.throws(() => work.commit(), ConflictError);
  assert.deepEqual(store.scan(), []);
  assert.throws(() => work.get('a'));
});
test('a new key in a scanned range is a conflict', () => {
  const { store } = after('ua=1');
  const [reader, writer] = [store.begin(), store.begin()];
  reader.scan();
  writer.put('count', writer.scan({ prefix: 'u' }).length);
  store.put('ub', 1);
  reader.commit();
  assert.throws(() => writer.commit(), ConflictError);
});
test('of two writers the first wins', () => {
  const { store } = after('|');
  const [first, second] = [store.begin(), store.begin()];
  first.put('a', 1);
  second.put('a', 2);
  first.commit();
  assert.throws(() => second.commit(), ConflictError);
});
test('rolls back to a savepoint', () => {
  const { store } = after('|');
  const work = store.begin();
  work.put('a', 1);
  const token = work.savepoint();
  work.put('a', 2);
  work.put('b', 2);
  work.rollbackTo(token);
  work.commit();
  assert.deepEqual(store.scan(), [['a', 1]]);
});
test('a watcher hears of real changes only', () => {
  const { store } = after('ua=1 ub=1 |');
  const heard = [];
  const stop = store.watch('u', (changes) => heard.push(changes));
  store.put('ua', '1');
  store.batch([
    { type: 'put', key: 'uc', value: 1 },
    { type: 'put', key: 'v', value: 1 },
    { type: 'delete', key: 'ub' },
  ]);
  stop();
  store.delete('ua');
  assert.deepEqual(heard, [
    [
      { key: 'ub', before: '1', after: undefined },
      { key: 'uc', before: undefined, after: 1 },
    ],
  ]);
});
