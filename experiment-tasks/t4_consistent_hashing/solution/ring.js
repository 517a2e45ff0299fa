import { alphabetical, HASH_COUNT, mixedHash } from './hash.js';

export class HashRing {
  #pointsEach;
  #hash;
  #zones = new Map();
  #points = [];

  constructor({ points = 64, hash = mixedHash } = {}) {
    this.#pointsEach = points;
    this.#hash = hash;
  }

  static moves(before, after, keys) {
    return keys
      .map((key) => ({ key, from: before.owner(key), to: after.owner(key) }))
      .filter(({ from, to }) => from !== to);
  }

  static movedRanges(before, after) {
    const ends = new Set([...before.#points, ...after.#points].map(({ place }) => place)).add(HASH_COUNT - 1);
    const ranges = [];
    let start = 0;
    for (const end of [...ends].sort((a, b) => a - b)) {
      const [from, to] = [before, after].map(
        (ring) => (ring.#points.find(({ place }) => place >= end) ?? ring.#points[0]).name,
      );
      const last = ranges.at(-1);
      if (last?.end === start - 1 && last.from === from && last.to === to) last.end = end;
      else if (from !== to) ranges.push({ start, end, from, to });
      start = end + 1;
    }
    return ranges;
  }

  add(name, { weight = 1, zone = name } = {}) {
    if (this.#zones.has(name)) throw new RangeError(`${name} is already on the ring`);
    if (!Number.isInteger(weight) || weight < 1) throw new RangeError('A weight must be a positive integer');
    this.#zones.set(name, zone);
    const added = Array.from({ length: this.#pointsEach * weight }, (_, index) => ({
      name,
      place: this.#hash(`${name}#${index}`),
    }));
    this.#points = [...this.#points, ...added].sort((a, b) => a.place - b.place || alphabetical(a.name, b.name));
  }

  remove(name) {
    if (!this.#zones.delete(name)) throw new RangeError(`${name} is not on the ring`);
    this.#points = this.#points.filter((point) => point.name !== name);
  }

  nodes() {
    return [...this.#zones.keys()].sort(alphabetical);
  }

  #firstPointFor(key) {
    const place = this.#hash(key);
    let [low, high] = [0, this.#points.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.#points[middle].place < place) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** Each node once, in the order in which a walk from the key meets them. */
  *#walk(key) {
    const seen = new Set();
    for (let index = this.#firstPointFor(key); seen.size < this.#zones.size; index++) {
      const { name } = this.#points[index % this.#points.length];
      if (seen.has(name)) continue;
      seen.add(name);
      yield name;
    }
  }

  owner(key) {
    return this.#walk(key).next().value;
  }

  replicas(key, count) {
    const firstInZone = new Map();
    const passedOver = [];
    for (const name of this.#walk(key)) {
      const zone = this.#zones.get(name);
      if (firstInZone.has(zone)) passedOver.push(name);
      else firstInZone.set(zone, name);
      if (firstInZone.size >= count) break;
    }
    return [...firstInZone.values(), ...passedOver].slice(0, count);
  }

  shares() {
    const shares = new Map(this.nodes().map((name) => [name, 0]));
    let previous = this.#points.at(-1)?.place - HASH_COUNT;
    for (const { name, place } of this.#points) {
      shares.set(name, shares.get(name) + (place - previous) / HASH_COUNT);
      previous = place;
    }
    return Object.fromEntries(shares);
  }

  assignBounded(keys, factor) {
    if (factor < 1) throw new RangeError('The factor must be at least 1');
    const capacity = Math.ceil((factor * keys.length) / this.#zones.size);
    const loads = new Map(this.nodes().map((name) => [name, 0]));
    const assigned = new Map();
    for (const key of keys) {
      const name = this.#walk(key).find((node) => loads.get(node) < capacity);
      loads.set(name, loads.get(name) + 1);
      assigned.set(key, name);
    }
    return assigned;
  }

  clone() {
    const copy = new HashRing({ points: this.#pointsEach, hash: this.#hash });
    copy.#zones = new Map(this.#zones);
    copy.#points = this.#points;
    return copy;
  }
}
