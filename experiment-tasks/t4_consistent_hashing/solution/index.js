export { Cluster, QuorumError } from './cluster.js';
export { HashRing } from './ring.js';
export { MerkleTree } from './merkle.js';
