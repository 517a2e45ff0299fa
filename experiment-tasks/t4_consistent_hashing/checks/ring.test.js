import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Cluster, HashRing, MerkleTree, QuorumError } from '../index.js';

const QUARTER = 2 ** 30;
const PLACES = { a: 0.5, b: 1, c: 2, d: 3, e: 0.25, twin: 1 };
/** Puts a node at its place above, and a key at the number that it spells, both in quarters of the ring. */
const hash = (text) => (PLACES[text.split('#')[0]] ?? Number(text)) * QUARTER;
const KEYS = Array.from({ length: 3000 }, (_, index) => `key-${index}`);

function ringOf(names, options = { points: 1, hash }, zones = {}) {
  const ring = new HashRing(options);
  for (const name of names) ring.add(name, { zone: zones[name] ?? name });
  return ring;
}

/** The homes of the key '0' are a, b and c. */
function holding(...down) {
  const cluster = new Cluster({ ring: ringOf('abcd') });
  cluster.put('0', 'old');
  for (const name of down) cluster.fail(name);
  return cluster;
}

function withStaleA(change = (cluster) => cluster.put('0', 'new')) {
  const cluster = holding('a');
  change(cluster);
  cluster.dropHints();
  cluster.recover('a');
  return cluster;
}

test('an empty ring', () =>
  assert.deepEqual([new HashRing().owner('k'), new HashRing().replicas('k', 2)], [undefined, []]));
test('the owner is at or after the key', () =>
  assert.deepEqual(
    ['1', '1.5', '3.5'].map((key) => ringOf('abcd').owner(key)),
    ['b', 'c', 'a'],
  ));
test('a collision goes to the smaller name', () => {
  const ring = ringOf(['twin', 'b']);
  assert.equal(ring.owner('1'), 'b');
  ring.remove('b');
  assert.equal(ring.owner('1'), 'twin');
});
test('hashes each point by its number', () => {
  const seen = new Set();
  const ring = new HashRing({ points: 2, hash: (text) => seen.add(text).size });
  ring.add('n', { weight: 2 });
  assert.deepEqual(seen, new Set(['n#0', 'n#1', 'n#2', 'n#3']));
});
test('refuses bad changes', () => {
  const ring = ringOf('ba');
  for (const change of [() => ring.add('a'), () => ring.remove('z'), () => ring.add('c', { weight: 0.5 })])
    assert.throws(change, RangeError);
  assert.deepEqual(ring.nodes(), ['a', 'b']);
});
test('replicas wrap round', () => assert.deepEqual(ringOf('abcd').replicas('2.5', 3), ['d', 'a', 'b']));
test('replicas are distinct', () => assert.equal(ringOf('ab', {}).replicas('k', 5).length, 2));
test('replicas spread over zones', () =>
  assert.deepEqual(ringOf('abcd', undefined, { a: 'x', b: 'x', c: 'x' }).replicas('0', 3), ['a', 'd', 'b']));
test('exact shares', () => assert.deepEqual({ ...ringOf('abcd').shares() }, { a: 0.375, b: 0.125, c: 0.25, d: 0.25 }));
test('a lone point has the whole ring', () => assert.equal(ringOf('a').shares().a, 1));
test('the default hash follows the weights', () => {
  const ring = ringOf('ab', { points: 300 });
  ring.add('big', { weight: 2 });
  assert.ok(Math.abs(KEYS.filter((key) => ring.owner(key) === 'big').length / KEYS.length - 0.5) < 0.1);
});
test('only keys for a new node move', () => {
  const before = ringOf('abcd', {});
  const after = before.clone();
  after.add('e');
  const moves = HashRing.moves(before, after, KEYS);
  assert.ok(moves.length > 200 && moves.length < 1100);
  assert.ok(moves.every(({ key, from, to }) => to === 'e' && from === before.owner(key)));
});
test('bounded loads spill over', () =>
  assert.equal([...ringOf('abc').assignBounded(['0', '0.1', '0.2', '0.3', '0.4'], 1).values()].join(''), 'aabbc'));
test('refuses a factor below 1', () => assert.throws(() => ringOf('a').assignBounded(['0'], 0.9), RangeError));
test('refuses an impossible quorum', () =>
  assert.throws(() => new Cluster({ ring: ringOf('a'), replicas: 1 }), RangeError));
test('writes to the homes only', () =>
  assert.deepEqual(
    ['a', 'b', 'c', 'd'].map((name) => holding().peek(name, '0')),
    ['old', 'old', 'old', undefined],
  ));
test('reads with one home down', () =>
  assert.deepEqual([holding('a').get('0'), holding().get('1')], ['old', undefined]));
test('a read needs its quorum', () => assert.throws(() => holding('a', 'b').get('0'), QuorumError));
test('a refused write changes nothing', () => {
  const cluster = holding('a', 'b');
  assert.throws(() => cluster.put('0', 'new'), QuorumError);
  assert.deepEqual([cluster.peek('c', '0'), cluster.hints()], ['old', 0]);
});
test('keeps the newest hint', () => {
  const cluster = holding('a');
  cluster.put('0', 1);
  cluster.put('0', 2);
  assert.deepEqual([cluster.hints(), cluster.peek('a', '0')], [1, 'old']);
  cluster.recover('a');
  assert.deepEqual([cluster.hints(), cluster.peek('a', '0')], [0, 2]);
});
test('a read repairs', () => {
  const cluster = withStaleA();
  assert.deepEqual([cluster.peek('a', '0'), cluster.get('0'), cluster.peek('a', '0')], ['old', 'new', 'new']);
});
test('a deletion stays', () => {
  const cluster = withStaleA((made) => made.delete('0'));
  assert.deepEqual([cluster.get('0'), cluster.keysOn('a')], [undefined, []]);
});
test('repair counts what it wrote', () => {
  const cluster = withStaleA();
  assert.deepEqual([cluster.repair(), cluster.repair(), cluster.peek('a', '0')], [1, 0, 'new']);
});
test('repair leaves a node that is down', () => {
  const cluster = withStaleA();
  cluster.fail('a');
  assert.deepEqual([cluster.repair(), cluster.peek('a', '0')], [0, 'old']);
});
test('a join moves a copy', () => {
  const cluster = holding();
  assert.deepEqual([cluster.join('e'), cluster.keysOn('e'), cluster.keysOn('c')], [1, ['0'], []]);
});
test('a leaving node hands over its only copy', () => {
  const cluster = new Cluster({ ring: ringOf('ab'), replicas: 1, readQuorum: 1, writeQuorum: 1 });
  cluster.put('0', 'v');
  assert.deepEqual([cluster.leave('a'), cluster.get('0')], [1, 'v']);
});
test('a rebalance spreads the newest copy', () => {
  const cluster = withStaleA();
  assert.deepEqual([cluster.leave('b'), cluster.peek('d', '0')], [2, 'new']);
});
test('a rebalance revives no deleted key', () => {
  const cluster = withStaleA((made) => made.delete('0'));
  assert.deepEqual([cluster.join('e'), cluster.get('0')], [0, undefined]);
});
test('no rebalance while a node is down', () => {
  const cluster = holding('d');
  assert.throws(() => cluster.join('e'), QuorumError);
  cluster.recover('d');
  assert.equal(cluster.join('e'), 1);
});
test('churn loses nothing', () => {
  const ring = ringOf('abcd', {});
  const cluster = new Cluster({ ring });
  const keys = KEYS.slice(0, 200);
  for (const key of keys) cluster.put(key, key);
  for (const name of 'abc') {
    cluster.join(`new-${name}`);
    cluster.leave(name);
  }
  assert.deepEqual(
    [keys.map((key) => cluster.get(key)), ring.nodes().flatMap((name) => cluster.keysOn(name)).length],
    [keys, 600],
  );
});
test('a moved range is split where it wraps', () =>
  assert.deepEqual(HashRing.movedRanges(ringOf('bd'), ringOf('abd')), [
    { start: 0, end: QUARTER / 2, from: 'b', to: 'a' },
    { start: 3 * QUARTER + 1, end: 2 ** 32 - 1, from: 'b', to: 'a' },
  ]));
test('moved neighbours are joined', () =>
  assert.deepEqual(
    HashRing.movedRanges(ringOf('b'), ringOf('cd')).map(({ to }) => to),
    ['c', 'd', 'c'],
  ));

function treeOf(keys) {
  const tree = new MerkleTree();
  for (const key of keys) tree.set(key, 1);
  return tree;
}

test('a root depends only on the content', () => {
  const keys = KEYS.slice(0, 400);
  const tree = treeOf([...keys, 'extra'].reverse());
  assert.notEqual(tree.root(), treeOf(keys).root());
  tree.delete('extra');
  assert.deepEqual([tree.root(), tree.size], [treeOf(keys).root(), 400]);
});
test('a diff follows one path to one change', () => {
  const [ours, theirs] = [treeOf(KEYS.slice(0, 400)), treeOf(KEYS.slice(0, 400))];
  assert.equal(ours.diff(theirs).compared, 1);
  theirs.set('key-7', 2);
  assert.deepEqual(ours.diff(theirs), { keys: ['key-7'], compared: 17 });
});
test('a diff finds keys on either side', () => {
  assert.deepEqual(treeOf(['b', 'c']).diff(treeOf(['a', 'b'])).keys, ['a', 'c']);
  assert.throws(() => treeOf([]).diff(new MerkleTree({ depth: 3 })), RangeError);
});
test('a proof holds for its key, version and root only', () => {
  const tree = treeOf(KEYS.slice(0, 400));
  const root = tree.root();
  const text = JSON.stringify(tree.prove('key-7'));
  tree.set('key-8', 2);
  const claims = [
    [root, 'key-7', 1],
    [root, 'key-7', 2],
    [root, 'other', 1],
    [tree.root(), 'key-7', 1],
  ];
  assert.deepEqual(
    claims.map((claim) => MerkleTree.verify(...claim, JSON.parse(text))),
    [true, false, false, false],
  );
  assert.deepEqual([text.length < 2000, tree.prove('other')], [true, undefined]);
});
