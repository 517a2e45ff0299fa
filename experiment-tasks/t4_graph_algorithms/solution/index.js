export { CycleError, criticalPath, maxFlow, stronglyConnected, topologicalSort } from './directed.js';
export { Graph } from './graph.js';
export { allDistances, bfs, dfs, shortestPath } from './paths.js';
export { articulationPoints, bipartition, bridges, components, maximumMatching, spanningForest } from './undirected.js';
export { eulerianPath, transitiveReduction } from './tours.js';
