export { BloomFilter } from './bloom.js';
export { CorruptionError } from './checksum.js';
export { Store } from './store.js';
export { ConflictError } from './transaction.js';
