import { AGGREGATES, allows, byScore, orZero, parseBound } from './scores.js';
import { SkipList } from './skip-list.js';

export class SortedSet {
  #scores = new Map();
  #order = new SkipList({ compare: byScore });

  static union(sets, options) {
    return SortedSet.#combine(sets, 1, options);
  }

  static intersection(sets, options) {
    return SortedSet.#combine(sets, sets.length, options);
  }

  static difference(first, ...others) {
    const result = new SortedSet();
    for (const [member, score] of first.#scores)
      if (!others.some((other) => other.#scores.has(member))) result.add(member, score);
    return result;
  }

  static #combine(sets, leastSets, { weights = sets.map(() => 1), aggregate = 'sum' } = {}) {
    if (weights.length !== sets.length) throw new RangeError('Each set needs one weight');
    const join = AGGREGATES.get(aggregate);
    if (!join) throw new RangeError(`Unknown aggregate: ${aggregate}`);
    const found = new Map();
    for (const [index, set] of sets.entries()) {
      for (const [member, score] of set.#scores)
        found.set(member, [...(found.get(member) ?? []), orZero(score * weights[index])]);
    }
    const result = new SortedSet();
    for (const [member, scores] of found)
      if (scores.length >= leastSets)
        result.add(
          member,
          scores.reduce((a, b) => join(a, b)),
        );
    return result;
  }

  get size() {
    return this.#scores.size;
  }

  score(member) {
    return this.#scores.get(member);
  }

  add(member, score, { only, when } = {}) {
    if (Number.isNaN(score)) throw new RangeError('A score must be a number');
    const isThere = this.#scores.has(member);
    if (only === (isThere ? 'new' : 'existing')) return 'unchanged';
    if (isThere && !allows(when, score, this.score(member))) return 'unchanged';
    this.remove(member);
    this.#scores.set(member, score);
    this.#order.insert([member, score]);
    return isThere ? 'updated' : 'added';
  }

  increment(member, by) {
    this.add(member, (this.score(member) ?? 0) + by);
    return this.score(member);
  }

  remove(member) {
    if (!this.#scores.has(member)) return false;
    this.#order.delete([member, this.score(member)]);
    return this.#scores.delete(member);
  }

  rank(member, { reverse = false } = {}) {
    if (!this.#scores.has(member)) return undefined;
    const index = this.#order.indexOf([member, this.score(member)]);
    return reverse ? this.size - 1 - index : index;
  }

  /** `count` entries of the span, after skipping `offset` from the end where reading starts. */
  #read({ start, end }, offset, count, reverse) {
    const length = Math.min(count, end - start - offset);
    if (length <= 0) return [];
    const first = reverse ? end - offset - length : start + offset;
    const entries = this.#order.slice(first, first + length).map((entry) => [...entry]);
    return reverse ? entries.reverse() : entries;
  }

  range(start, stop, { reverse = false } = {}) {
    const first = start < 0 ? Math.max(0, start + this.size) : start;
    const last = stop < 0 ? stop + this.size : stop;
    return this.#read({ start: 0, end: this.size }, first, last - first + 1, reverse);
  }

  #span(min, max) {
    const [low, high] = [parseBound(min), parseBound(max)];
    const countBelow = (limit, orEqual) =>
      this.#order.countWhile(([, score]) => score < limit || (orEqual && score === limit));
    return { start: countBelow(low.score, low.excluded), end: countBelow(high.score, !high.excluded) };
  }

  rangeByScore(min, max, { offset = 0, limit = Infinity, reverse = false } = {}) {
    return this.#read(this.#span(min, max), offset, limit, reverse);
  }

  countByScore(min, max) {
    const { start, end } = this.#span(min, max);
    return Math.max(0, end - start);
  }

  #removeAll(entries) {
    for (const [member] of entries) this.remove(member);
    return entries;
  }

  removeByScore(min, max) {
    return this.#removeAll(this.rangeByScore(min, max)).length;
  }

  popMin(count = 1) {
    return this.#removeAll(this.rangeByScore('-inf', '+inf', { limit: count }));
  }

  popMax(count = 1) {
    return this.#removeAll(this.rangeByScore('-inf', '+inf', { limit: count, reverse: true }));
  }
}
