/** A node may be changed only by the tree that owns it. Any other tree copies it first. */
export class Node {
  constructor(owner, entries = [], children = []) {
    this.owner = owner;
    this.entries = entries;
    this.children = children;
    this.recount();
  }

  get isLeaf() {
    return this.children.length === 0;
  }

  recount() {
    this.size = this.children.reduce((total, child) => total + child.size, this.entries.length);
  }

  ownedBy(owner) {
    return this.owner === owner ? this : new Node(owner, [...this.entries], [...this.children]);
  }

  writableChild(index) {
    this.children[index] = this.children[index].ownedBy(this.owner);
    return this.children[index];
  }

  /** The place of the first key that is not smaller, and whether it is equal. */
  search(key, compare) {
    let low = 0;
    let high = this.entries.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      const order = compare(this.entries[middle][0], key);
      if (order === 0) return { index: middle, found: true };
      if (order < 0) low = middle + 1;
      else high = middle;
    }
    return { index: low, found: false };
  }

  entryAt(position) {
    if (this.isLeaf) return this.entries[position];
    let rest = position;
    for (const [index, child] of this.children.entries()) {
      if (rest < child.size) return child.entryAt(rest);
      if (rest === child.size) return this.entries[index];
      rest -= child.size + 1;
    }
    return undefined;
  }

  splitChild(index, degree) {
    const left = this.writableChild(index);
    const right = new Node(this.owner, left.entries.splice(degree), left.children.splice(degree));
    this.entries.splice(index, 0, left.entries.pop());
    this.children.splice(index + 1, 0, right);
    left.recount();
  }

  mergeChildren(index) {
    const left = this.writableChild(index);
    const [right] = this.children.splice(index + 1, 1);
    left.entries.push(...this.entries.splice(index, 1), ...right.entries);
    left.children.push(...right.children);
    left.recount();
  }

  rotateLeft(index) {
    const [left, right] = [this.writableChild(index), this.writableChild(index + 1)];
    left.entries.push(this.entries[index]);
    this.entries[index] = right.entries.shift();
    left.children.push(...right.children.splice(0, 1));
    left.recount();
    right.recount();
  }

  rotateRight(index) {
    const [left, right] = [this.writableChild(index), this.writableChild(index + 1)];
    right.entries.unshift(this.entries[index]);
    this.entries[index] = left.entries.pop();
    right.children.unshift(...left.children.splice(-1));
    left.recount();
    right.recount();
  }

  refillChild(index, degree) {
    if (this.children[index].entries.length >= degree - 1) return;
    const canLend = (sibling) => sibling !== undefined && sibling.entries.length >= degree;
    if (canLend(this.children[index - 1])) this.rotateRight(index - 1);
    else if (canLend(this.children[index + 1])) this.rotateLeft(index);
    else this.mergeChildren(Math.max(0, index - 1));
  }

  dump() {
    return { keys: this.entries.map(([key]) => key), children: this.children.map((child) => child.dump()) };
  }
}
