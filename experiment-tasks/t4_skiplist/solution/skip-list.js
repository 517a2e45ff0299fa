/** A link's span is the number of places that it moves forward. */
const newNode = (value) => ({ value, links: [] });

export class SkipList {
  #head = newNode();
  #size = 0;
  #compare;
  #random;
  #maxLevel;

  constructor({ compare = (a, b) => Number(a > b) - Number(a < b), random = Math.random, maxLevel = 16 } = {}) {
    this.#compare = compare;
    this.#random = random;
    this.#maxLevel = maxLevel;
  }

  get size() {
    return this.#size;
  }

  /** For each level, the last node that passes the test, and how many values lie up to it. */
  #descend(isBefore) {
    const trail = [];
    let node = this.#head;
    let place = 0;
    for (let level = node.links.length - 1; level >= 0; level--) {
      for (
        let link = node.links[level];
        link.next && isBefore(link.next.value, place + link.span - 1);
        link = node.links[level]
      ) {
        place += link.span;
        node = link.next;
      }
      trail[level] = { node, place };
    }
    return { trail, place, next: node.links[0]?.next };
  }

  #find(value) {
    const found = this.#descend((other) => this.#compare(other, value) < 0);
    return { ...found, isThere: found.next !== undefined && this.#compare(found.next.value, value) === 0 };
  }

  #drawLevel() {
    let level = 1;
    while (level < this.#maxLevel && this.#random() < 0.5) level++;
    return level;
  }

  insert(value) {
    const { trail, place, isThere } = this.#find(value);
    if (isThere) return false;
    const height = this.#drawLevel();
    while (trail.length < height) {
      trail.push({ node: this.#head, place: 0 });
      this.#head.links.push({ next: undefined, span: this.#size + 1 });
    }
    const added = newNode(value);
    for (const [level, before] of trail.entries()) {
      const link = before.node.links[level];
      if (level >= height) {
        link.span++;
        continue;
      }
      const gap = place - before.place;
      added.links.push({ next: link.next, span: link.span - gap });
      before.node.links[level] = { next: added, span: gap + 1 };
    }
    this.#size++;
    return true;
  }

  delete(value) {
    const { trail, next: doomed, isThere } = this.#find(value);
    if (!isThere) return false;
    for (const [level, { node }] of trail.entries()) {
      const link = node.links[level];
      if (link.next === doomed) {
        link.span += doomed.links[level].span;
        link.next = doomed.links[level].next;
      }
      link.span--;
    }
    while (this.#head.links.length > 0 && !this.#head.links.at(-1).next) this.#head.links.pop();
    this.#size--;
    return true;
  }

  has(value) {
    return this.#find(value).isThere;
  }

  indexOf(value) {
    const { place, isThere } = this.#find(value);
    return isThere ? place : -1;
  }

  countWhile(isBefore) {
    return this.#descend((value) => isBefore(value)).place;
  }

  #nodeAt(index) {
    return this.#descend((_, place) => place < index).next;
  }

  at(index) {
    const place = index < 0 ? index + this.#size : index;
    return place < 0 ? undefined : this.#nodeAt(place)?.value;
  }

  slice(start = 0, end = this.#size) {
    const clamp = (index) => (index < 0 ? Math.max(0, index + this.#size) : Math.min(index, this.#size));
    const values = [];
    for (let node = this.#nodeAt(clamp(start)); values.length < clamp(end) - clamp(start); node = node.links[0].next)
      values.push(node.value);
    return values;
  }

  *#along(level) {
    for (let node = this.#head.links[level]?.next; node; node = node.links[level].next) yield node.value;
  }

  [Symbol.iterator]() {
    return this.#along(0);
  }

  levels() {
    return this.#head.links.map((_, level) => [...this.#along(level)]);
  }
}
