import assert from 'node:assert/strict';
import { test } from 'node:test';
import * as lib from '../index.js';

let seed = 1;
const random = (below) => (seed = (seed * 48271) % 2147483647) % below;
function graphOf(edges, directed = false) {
  const graph = new lib.Graph({ directed });
  for (const edge of edges.split(' ')) {
    if (edge.length === 1) graph.addNode(edge);
    else graph.addEdge(edge[0], edge[1], Number(edge.slice(2) || 1));
  }
  return graph;
}

const arrows = (edges) => graphOf(edges, true);
const words = (lists) => lists.map((list) => list.join('')).join(' ');

function chain(directed) {
  const graph = new lib.Graph({ directed });
  for (let n = 1; n < 20_000; n++) graph.addEdge(`n${n - 1}`, `n${n}`);
  return graph;
}

test('an undirected edge goes both ways, and is replaced', () => assert.equal(graphOf('ab3 ba5').weight('a', 'b'), 5));
test('a directed edge goes one way', () => assert.equal(arrows('ab').weight('b', 'a'), undefined));
test('removing a node removes its edges', () => {
  const graph = arrows('ad ab ac');
  graph.removeNode('c');
  assert.equal(words([graph.nodes(), graph.neighbours('a')]), 'abd bd');
});
test('an unknown node', () => {
  for (const name of ['bfs', 'dfs']) assert.throws(() => lib[name](graphOf('ab'), 'z'), RangeError);
  assert.throws(() => lib.shortestPath(graphOf('ab'), 'a', 'z'), RangeError);
});
test('the wrong kind of graph', () => {
  for (const name of ['topologicalSort', 'stronglyConnected']) assert.throws(() => lib[name](graphOf('ab')), TypeError);
  for (const name of ['bridges', 'spanningForest', 'components'])
    assert.throws(() => lib[name](arrows('ab')), TypeError);
});
test('breadth first', () => assert.equal(lib.bfs(graphOf('ac ab bd ce z'), 'a').join(''), 'abcde'));
test('depth first', () => assert.equal(lib.dfs(graphOf('ac ad ab bd de'), 'a').join(''), 'abdec'));
test('a shortest path', () =>
  assert.deepEqual(lib.shortestPath(arrows('ab4 ac1 cb2 bd0'), 'a', 'd'), { cost: 3, path: ['a', 'c', 'b', 'd'] }));
test('no path, and the empty path', () =>
  assert.deepEqual(
    [lib.shortestPath(arrows('ab'), 'b', 'a'), lib.shortestPath(arrows('ab'), 'b', 'b')],
    [null, { cost: 0, path: ['b'] }],
  ));
test('refuses a negative weight anywhere', () =>
  assert.throws(() => lib.shortestPath(arrows('ab xy-1'), 'a', 'b'), RangeError));
test('all distances', () => {
  const table = lib.allDistances(arrows('ab4 bc-3 ac2 aa7'));
  assert.deepEqual([table.a.c, table.c.a, table.a.a], [1, Infinity, 0]);
});
test('a negative cycle', () => assert.throws(() => lib.allDistances(arrows('ab1 ba-2')), RangeError));
test('the smallest ready node goes first', () =>
  assert.equal(lib.topologicalSort(arrows('ca db e')).join(''), 'cadbe'));
test('names a cycle', () =>
  assert.throws(
    () => lib.topologicalSort(arrows('xb bc cd db da')),
    (error) => error instanceof lib.CycleError && ['bcd', 'cdb', 'dbc'].includes(error.cycle.join('')),
  ));
test('a loop is a cycle', () => assert.throws(() => lib.topologicalSort(arrows('ab bb')), { cycle: ['b'] }));
test('the critical path', () =>
  assert.deepEqual(lib.criticalPath(arrows('ab2 bd2 cb3 cd4')), { cost: 5, path: ['c', 'b', 'd'] }));
test('strong components', () => assert.equal(words(lib.stronglyConnected(arrows('ab bc ca cd de ed fe'))), 'abc de f'));
test('a flow that must be rerouted', () =>
  assert.equal(lib.maxFlow(arrows('sa ab bt ac cd dt se ef fb'), 's', 't').value, 2));
test('the minimum cut', () =>
  assert.deepEqual(lib.maxFlow(arrows('sa9 as2 ab3 bt9 st1'), 's', 't'), { value: 4, cut: ['a', 's'] }));
test('a flow leaves its graph', () => {
  const graph = arrows('st5');
  lib.maxFlow(graph, 's', 't');
  assert.deepEqual([graph.weight('s', 't'), graph.neighbours('t')], [5, []]);
});
test('components', () => assert.equal(words(lib.components(graphOf('db c ea'))), 'ae bd c'));
test('a spanning forest', () => {
  const { weight, edges } = lib.spanningForest(graphOf('ab5 bc1 ca2 yx-3'));
  assert.deepEqual([weight, words(edges)], [0, 'ac bc xy']);
});
test('bridges', () => assert.equal(words(lib.bridges(graphOf('ab bc ca dc de yx'))), 'cd de xy'));
test('articulation points', () => assert.equal(lib.articulationPoints(graphOf('ab bc ca ad de ea ef')).join(''), 'ae'));
test('two sides', () => assert.equal(words(lib.bipartition(graphOf('ab bc ed z'))), 'acdz be'));
test('an odd cycle', () => {
  assert.equal(lib.bipartition(graphOf('ab bc ca')), null);
  assert.throws(() => lib.maximumMatching(graphOf('ab bc ca')), RangeError);
});
test('a matching that greed would miss', () =>
  assert.equal(words(lib.maximumMatching(graphOf('ax ay bx cy cz'))), 'ay bx cz'));
test('a long directed path', () => {
  const graph = chain(true);
  assert.deepEqual(
    [lib.dfs(graph, 'n0').length, lib.stronglyConnected(graph).length, lib.criticalPath(graph).cost],
    [20_000, 20_000, 19_999],
  );
});
test('a long undirected path', () => assert.equal(lib.bridges(chain(false)).length, 19_999));
test('articulation points agree with removal', () => {
  for (let round = 0; round < 100; round++) {
    const edges = Array.from({ length: 8 }, () => 'abcdefg'[random(7)] + 'abcdefg'[random(7)]).join(' ');
    const splits = (node) => {
      const graph = graphOf(edges);
      const before = lib.components(graph).length;
      graph.removeNode(node);
      return lib.components(graph).length > before;
    };
    assert.deepEqual(lib.articulationPoints(graphOf(edges)), graphOf(edges).nodes().filter(splits), edges);
  }
});
test('a transitive reduction', () => {
  const graph = lib.transitiveReduction(arrows('ac2 cb bd ad ab z'));
  assert.deepEqual(
    [words(graph.nodes().map((node) => [node, ...graph.neighbours(node)])), graph.weight('a', 'c')],
    ['ac bd cb d z', 2],
  );
});
test('an Eulerian path saves its dead end for last', () =>
  assert.equal(lib.eulerianPath(arrows('ba bc cb bd db z')).join(''), 'bcbdba'));
test('no Eulerian path', () =>
  assert.deepEqual(
    ['ab ac', 'ab ba xy yx', 'a'].map((edges) => lib.eulerianPath(arrows(edges))),
    [null, null, []],
  ));
