import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Graph } from '../graph.js';
import { NegativeCycleError, shortestPath } from '../routes.js';

const route = (edges, target) =>
  shortestPath(
    edges.split(' ').reduce((graph, edge) => graph.addEdge(edge[0], edge[1], Number(edge.slice(2))), new Graph()),
    'a',
    target,
  );

test('positive weights', () => assert.deepEqual(route('ab1 bc1 ac5', 'c'), { cost: 2, path: ['a', 'b', 'c'] }));
test('a late refund', () => assert.deepEqual(route('ab1 ac5 cb-9 bd1', 'd'), { cost: -3, path: ['a', 'c', 'b', 'd'] }));
test('no route', () => assert.equal(route('ab1 ca1', 'c'), null));
test('the source itself', () => assert.deepEqual(route('ab1', 'a'), { cost: 0, path: ['a'] }));
test('the cheaper of two edges', () => assert.equal(route('ab1 ab7', 'b').cost, 1));
test('a cycle of weight 0 is fine', () => assert.equal(route('ab2 ba-2 bc1', 'c').cost, 3));
test('an unreachable cycle is fine', () => assert.equal(route('ab1 xy-1 yx-1 yb1', 'b').cost, 1));
test('names a negative cycle', () =>
  assert.throws(
    () => route('ab1 bc1 cd1 db-5 de1', 'e'),
    (error) => error instanceof NegativeCycleError && ['bcd', 'cdb', 'dbc'].includes(error.cycle.join('')),
  ));
test('a negative loop off the route', () => assert.throws(() => route('ab1 ac1 cc-1', 'b'), { cycle: ['c'] }));
