import { newest, Replica } from './replica.js';

export class QuorumError extends Error {}

export class Cluster {
  #ring;
  #replicas;
  #readQuorum;
  #writeQuorum;
  #nodes;
  #version = 0;

  constructor({ ring, replicas = 3, readQuorum = 2, writeQuorum = 2 }) {
    for (const quorum of [readQuorum, writeQuorum])
      if (quorum < 1 || quorum > replicas) throw new RangeError(`A quorum must be between 1 and ${replicas}`);
    this.#ring = ring;
    this.#replicas = replicas;
    this.#readQuorum = readQuorum;
    this.#writeQuorum = writeQuorum;
    this.#nodes = new Map(ring.nodes().map((name) => [name, new Replica()]));
  }

  #node(name) {
    if (!this.#nodes.has(name)) throw new RangeError(`Unknown node ${name}`);
    return this.#nodes.get(name);
  }

  #homes(key) {
    return this.#ring.replicas(key, this.#replicas).map((name) => this.#node(name));
  }

  #quorum(key, needed) {
    const up = this.#homes(key).filter((node) => node.isUp);
    if (up.length < needed) throw new QuorumError(`${up.length} of the ${needed} nodes needed are up`);
    return up;
  }

  fail(name) {
    this.#node(name).isUp = false;
  }

  recover(name) {
    this.#node(name).recover();
  }

  #write(key, change) {
    this.#quorum(key, this.#writeQuorum);
    const copy = { ...change, version: ++this.#version };
    for (const node of this.#homes(key)) node.write(key, copy);
  }

  put(key, value) {
    this.#write(key, { value, deleted: false });
  }

  delete(key) {
    this.#write(key, { deleted: true });
  }

  get(key) {
    const homes = this.#quorum(key, this.#readQuorum);
    const copy = newest(homes.map((node) => node.copies.get(key)));
    if (copy) for (const node of homes) node.accept(key, copy);
    return copy?.value;
  }

  hints() {
    return [...this.#nodes.values()].reduce((count, node) => count + node.hints.size, 0);
  }

  dropHints() {
    for (const node of this.#nodes.values()) node.hints.clear();
  }

  keysOn(name) {
    return this.#node(name).liveKeys();
  }

  peek(name, key) {
    return this.#node(name).copies.get(key)?.value;
  }

  repair() {
    const up = [...this.#nodes.values()].filter((node) => node.isUp);
    let written = 0;
    for (const key of new Set(up.flatMap((node) => [...node.copies.keys()]))) {
      const copy = newest(up.map((node) => node.copies.get(key)));
      for (const node of this.#quorum(key, 0)) if (node.accept(key, copy) && !copy.deleted) written++;
    }
    return written;
  }

  #rebalance(changeRing) {
    if ([...this.#nodes.values()].some((node) => !node.isUp)) throw new QuorumError('A node is down');
    changeRing();
    const written = this.repair();
    for (const node of this.#nodes.values()) {
      for (const key of node.copies.keys()) if (!this.#homes(key).includes(node)) node.copies.delete(key);
    }
    return written;
  }

  join(name, options) {
    return this.#rebalance(() => {
      this.#ring.add(name, options);
      this.#nodes.set(name, new Replica());
    });
  }

  leave(name) {
    const written = this.#rebalance(() => this.#ring.remove(name));
    this.#nodes.delete(name);
    return written;
  }
}
