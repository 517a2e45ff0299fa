import assert from 'node:assert/strict';
import { test } from 'node:test';
import { BTree } from '../btree.js';

let seed = 1;
const random = (below) => (seed = (seed * 48271) % 2147483647) % below;
const upTo = (count) => Array.from({ length: count }, (_, index) => index);
const treeOf = (keys, options) => keys.reduce((tree, key) => tree.set(key, `v${key}`), new BTree(options));
const tens = () => treeOf(upTo(10).map((n) => n * 10));
const keysOf = (entries) => Array.from(entries, ([key]) => key);
const leaf = (...keys) => ({ keys, children: [] });

function assertValid(tree, degree, wanted) {
  const flatten = ({ keys, children }, depth) => {
    assert.ok(keys.length < 2 * degree && (depth === 1 || keys.length >= degree - 1));
    if (children.length === 0) {
      assert.equal(depth, tree.height || 1);
      return keys;
    }
    assert.ok(keys.length > 0 && children.length === keys.length + 1);
    return children.flatMap((child, index) => [...flatten(child, depth + 1), ...keys.slice(index, index + 1)]);
  };
  assert.deepEqual([flatten(tree.dump(), 1), tree.size], [wanted, wanted.length]);
}

function counted(count) {
  const meter = { calls: 0 };
  const compare = (a, b) => {
    meter.calls++;
    return a - b;
  };
  return {
    meter,
    tree: BTree.fromSorted(
      upTo(count).map((n) => [n, n]),
      { compare },
    ),
  };
}

test('an empty tree', () => {
  const tree = new BTree();
  assert.deepEqual([tree.height, tree.min(), tree.delete(1), tree.dump()], [0, undefined, false, leaf()]);
});
test('refuses a bad degree', () => {
  for (const degree of [1, 2.5]) assert.throws(() => new BTree({ degree }), RangeError);
});
test('gets values', () => assert.deepEqual([tens().get(30), tens().get(31)], ['v30', undefined]));
test('holds undefined', () => assert.ok(new BTree().set('a', undefined).has('a')));
test('splits the root around its median', () =>
  assert.deepEqual(treeOf([1, 2, 3, 4]).dump(), { keys: [2], children: [leaf(1), leaf(3, 4)] }));
test('splits on the way down', () => assert.deepEqual(treeOf(upTo(9)).dump().keys, [3]));
test('an update splits nothing', () => {
  const tree = treeOf([1, 2, 3]).set(2, 'new');
  assert.deepEqual([tree.dump(), tree.get(2)], [leaf(1, 2, 3), 'new']);
});
test('takes an order', () => assert.deepEqual(keysOf(treeOf([1, 3, 2], { compare: (a, b) => b - a })), [3, 2, 1]));
test('min and max', () =>
  assert.deepEqual(
    [tens().min(), tens().max()],
    [
      [0, 'v0'],
      [90, 'v90'],
    ],
  ));
test('floor and ceiling', () =>
  assert.deepEqual(
    keysOf([tens().floor(30), tens().floor(39), tens().ceiling(30), tens().ceiling(31)]),
    [30, 30, 30, 40],
  ));
test('lower and higher', () => assert.deepEqual(keysOf([tens().lower(30), tens().higher(30)]), [20, 40]));
test('no neighbour past the ends', () =>
  assert.deepEqual([tens().lower(0), tens().floor(-1), tens().higher(90)], [undefined, undefined, undefined]));
test('rank', () =>
  assert.deepEqual(
    [-5, 30, 35, 99].map((key) => tens().rank(key)),
    [0, 3, 4, 10],
  ));
test('at', () =>
  assert.deepEqual(
    [3, -1, 10, -11].map((index) => tens().at(index)?.[0]),
    [30, 90, undefined, undefined],
  ));
test('a range leaves out its end', () => assert.deepEqual(keysOf(tens().range({ from: 20, to: 50 })), [20, 30, 40]));
test('a reversed range', () => assert.deepEqual(keysOf(tens().range({ to: 25, reverse: true })), [20, 10, 0]));
test('count', () =>
  assert.deepEqual([tens().count(15, 50), tens().count(50, 15), tens().count(undefined, 0)], [3, 0, 0]));
test('an iterator notices a new key', () => {
  const tree = tens();
  assert.throws(() => {
    for (const [key] of tree) tree.set(-key - 1, 0);
  }, /modified/);
});
test('an iterator allows a new value', () => {
  const tree = tens();
  for (const [key] of tree) tree.set(key, 0);
  assert.equal(tree.get(90), 0);
});
test('deletes an inner key', () => {
  const tree = treeOf([1, 2, 3, 4]);
  assert.ok(tree.delete(2));
  assertValid(tree, 2, [1, 3, 4]);
});
test('shrinks to nothing', () => {
  const tree = treeOf(upTo(60));
  for (const key of upTo(60)) tree.delete(key);
  assert.deepEqual([tree.height, tree.dump()], [0, leaf()]);
});
test('deletes a range', () => {
  const tree = tens();
  assert.equal(tree.deleteRange(10, 85), 8);
  assertValid(tree, 2, [0, 90]);
});
test('a clone is independent both ways', () => {
  const tree = tens();
  const copy = tree.clone();
  tree.set(30, 'new');
  copy.deleteRange(40);
  assert.deepEqual([copy.get(30), tree.size, copy.size], ['v30', 10, 4]);
});
test('clones share their nodes', () => {
  const { tree } = counted(50_000);
  const copies = upTo(20_000).map((key) => tree.clone().set(key, 'own'));
  assert.deepEqual([copies[7].get(7), copies[8].get(7)], ['own', 7]);
});
test('bulk loads every size', () => {
  for (const degree of [2, 3])
    for (const count of upTo(90))
      assertValid(
        BTree.fromSorted(
          upTo(count).map((n) => [n, n]),
          { degree },
        ),
        degree,
        upTo(count),
      );
});
test('bulk loading refuses disorder', () =>
  assert.throws(
    () =>
      BTree.fromSorted([
        [1, 0],
        [1, 0],
      ]),
    RangeError,
  ));
test('compares sparingly', () => {
  const { tree, meter } = counted(5000);
  assert.ok(meter.calls <= 5000);
  meter.calls = 0;
  tree.rank(4000);
  tree.range({ from: 2500, to: 4900 }).next();
  assert.ok(meter.calls < 300);
});

for (const degree of [2, 3, 7]) {
  test(`stays valid under random changes at degree ${degree}`, () => {
    const tree = new BTree({ degree });
    const keys = new Set();
    const copies = [];
    for (const step of upTo(3000)) {
      const key = random(400);
      if (random(5) < 3) {
        tree.set(key, step);
        keys.add(key);
      } else assert.equal(tree.delete(key), keys.delete(key));
      if (step % 100 === 0) copies.push([tree.clone(), [...keys].sort((a, b) => a - b)]);
    }
    for (const [copy, wanted] of copies) {
      assertValid(copy, degree, wanted);
      assert.deepEqual(
        wanted.map((key) => copy.rank(key)),
        upTo(wanted.length),
      );
    }
  });
}

test('names the problems of a structure', () => {
  const inner = (keys, ...children) => ({ keys, children });
  const dumps = [
    tens().dump(),
    leaf(),
    inner([5], leaf(1, 2, 3, 6), leaf()),
    inner([5], leaf(1)),
    inner([2], leaf(1), inner([4], leaf(3), leaf(5))),
  ];
  assert.deepEqual(
    dumps.map((dump) => BTree.problems(dump).join(' ')),
    ['', '', 'order overfull underfull', 'children', 'depth'],
  );
});
test('a diff of unrelated trees', () =>
  assert.deepEqual(treeOf([1, 2, 3]).diff(treeOf([4, 3, 2]).set(3, 'new')), [
    { key: 1, change: 'removed' },
    { key: 3, change: 'changed' },
    { key: 4, change: 'added' },
  ]));
test('a diff passes over shared nodes', () => {
  const { tree, meter } = counted(20_000);
  const copy = tree.clone().set(0.5, 0);
  copy.delete(9000);
  meter.calls = 0;
  assert.deepEqual([tree.diff(copy).map(({ key }) => key), meter.calls < 1000], [[0.5, 9000], true]);
});
test('a cursor comes back from past the end', () => {
  const cursor = tens().cursor(85);
  assert.deepEqual(
    [cursor.entry, cursor.next(), cursor.next(), cursor.previous()].map((entry) => entry?.[0]),
    [90, undefined, undefined, 90],
  );
});
test('a cursor survives changes', () => {
  const tree = tens();
  const cursor = tree.cursor(30);
  cursor.remove();
  tree.delete(40);
  tree.set(45, 0);
  assert.deepEqual(keysOf([cursor.next(), cursor.previous()]), [45, 20]);
});
