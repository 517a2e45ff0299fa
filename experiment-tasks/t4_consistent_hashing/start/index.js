export class HashRing {}

export class Cluster {}

export class QuorumError extends Error {}
