import { CONTROLS, isDigit, range, SHORTHANDS } from './characters.js';

const oneOf = (members, negated = false) => ({ type: 'set', members, negated });
const memberFor = (item) => (typeof item === 'string' ? range(item, item) : item);

export class Parser {
  at = 0;
  groupCount = 0;
  highestReference = 0;
  names = new Map();

  constructor(pattern, flags) {
    this.pattern = pattern;
    this.flags = flags;
  }

  parse() {
    const tree = this.alternation();
    if (this.peek() !== undefined) throw new SyntaxError('Unmatched )');
    if (this.highestReference > this.groupCount) throw new SyntaxError('No such group');
    return tree;
  }

  peek() {
    return this.pattern[this.at];
  }

  next() {
    if (this.peek() === undefined) throw new SyntaxError('The pattern ends too soon');
    return this.pattern[this.at++];
  }

  eat(text) {
    const found = this.pattern.startsWith(text, this.at);
    if (found) this.at += text.length;
    return found;
  }

  alternation() {
    const items = [];
    while (this.peek() !== undefined && !'|)'.includes(this.peek())) items.push(this.quantified());
    const left = { type: 'sequence', items };
    return this.eat('|') ? { type: 'either', left, right: this.alternation() } : left;
  }

  quantified() {
    const firstGroup = this.groupCount + 1;
    const body = this.atom();
    const bounds = this.bounds();
    if (!bounds) return body;
    const [min, max] = bounds;
    if (min > max) throw new SyntaxError('Reversed bounds');
    return { type: 'repeat', body, min, max, lazy: this.eat('?'), firstGroup, lastGroup: this.groupCount };
  }

  bounds() {
    if (this.eat('*')) return [0, Infinity];
    if (this.eat('+')) return [1, Infinity];
    if (this.eat('?')) return [0, 1];
    const start = this.at;
    if (this.eat('{')) {
      const min = this.number();
      const max = this.eat(',') ? (this.number() ?? Infinity) : min;
      if (min !== undefined && this.eat('}')) return [min, max];
    }
    this.at = start;
    return undefined;
  }

  number() {
    let digits = '';
    while (isDigit(this.peek())) digits += this.next();
    return digits ? Number(digits) : undefined;
  }

  atom() {
    if (this.bounds()) throw new SyntaxError('Nothing to repeat');
    for (const kind of ['^', '$', '\\b', '\\B']) if (this.eat(kind)) return { type: 'anchor', kind };
    if (this.eat('(')) return this.group();
    if (this.eat('[')) return this.characterClass();
    if (this.eat('.')) return oneOf(this.flags.includes('s') ? [] : [memberFor('\n')], true);
    if (this.peek() === '\\' && isDigit(this.pattern[this.at + 1])) {
      this.next();
      const group = Number(this.next());
      this.highestReference = Math.max(this.highestReference, group);
      return { type: 'reference', group };
    }
    return oneOf([memberFor(this.item())]);
  }

  item() {
    if (!this.eat('\\')) return this.next();
    const letter = this.next();
    return SHORTHANDS[letter] ?? CONTROLS[letter] ?? letter;
  }

  characterClass() {
    const negated = this.eat('^');
    const members = [];
    while (!this.eat(']')) {
      const low = this.item();
      const isRange = typeof low === 'string' && this.pattern[this.at + 1] !== ']' && this.eat('-');
      members.push(isRange ? range(low, this.item()) : memberFor(low));
    }
    return oneOf(members, negated);
  }

  group() {
    if (this.eat('?:')) return this.groupBody();
    if (this.eat('?=')) return { type: 'look', wanted: true, body: this.groupBody() };
    if (this.eat('?!')) return { type: 'look', wanted: false, body: this.groupBody() };
    const group = ++this.groupCount;
    if (this.eat('?<')) {
      let name = '';
      while (!this.eat('>')) name += this.next();
      if (this.names.has(name)) throw new SyntaxError(`Two groups are named ${name}`);
      this.names.set(name, group);
    }
    return { type: 'capture', group, body: this.groupBody() };
  }

  groupBody() {
    const body = this.alternation();
    if (!this.eat(')')) throw new SyntaxError('Missing )');
    return body;
  }
}
