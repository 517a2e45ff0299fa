export class Store {}

export class BloomFilter {}

export class CorruptionError extends Error {}
