import { alphabetical } from './hash.js';

export function newest(copies) {
  return copies.reduce((best, copy) => (copy && (!best || copy.version > best.version) ? copy : best), undefined);
}

/** One node's data. A copy is `{ version, value, deleted }`. */
export class Replica {
  isUp = true;
  copies = new Map();
  hints = new Map();

  /** Says whether the copy was news to this node. */
  accept(key, copy) {
    if (this.copies.get(key)?.version >= copy.version) return false;
    this.copies.set(key, copy);
    return true;
  }

  write(key, copy) {
    if (this.isUp) this.accept(key, copy);
    else this.hints.set(key, copy);
  }

  recover() {
    this.isUp = true;
    for (const [key, copy] of this.hints) this.accept(key, copy);
    this.hints.clear();
  }

  liveKeys() {
    return [...this.copies]
      .filter(([, copy]) => !copy.deleted)
      .map(([key]) => key)
      .sort(alphabetical);
  }
}
