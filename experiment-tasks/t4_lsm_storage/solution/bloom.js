import { createHash } from 'node:crypto';

export class BloomFilter {
  #bits;
  #probes;

  constructor(expectedCount, falseRate = 0.01) {
    const bitsEach = -Math.log(falseRate) / Math.LN2 ** 2;
    this.#bits = Buffer.alloc(Math.max(8, Math.ceil((expectedCount * bitsEach) / 8)));
    this.#probes = Math.max(1, Math.round(bitsEach * Math.LN2));
  }

  static fromJSON({ bits, probes }) {
    const filter = new BloomFilter(0);
    filter.#bits = Buffer.from(bits, 'base64');
    filter.#probes = probes;
    return filter;
  }

  #places(key) {
    const digest = createHash('sha256').update(key).digest();
    const [start, step] = [digest.readUInt32BE(0), digest.readUInt32BE(4)];
    return Array.from({ length: this.#probes }, (_, probe) => (start + probe * step) % (this.#bits.length * 8));
  }

  add(key) {
    for (const place of this.#places(key)) this.#bits[place >> 3] |= 1 << (place & 7);
  }

  mightHave(key) {
    return this.#places(key).every((place) => this.#bits[place >> 3] & (1 << (place & 7)));
  }

  toJSON() {
    return { bits: this.#bits.toString('base64'), probes: this.#probes };
  }
}
