import { ParseError, tokenize } from './lexer.js';

export const POWER = { open: 0, choice: 1, comparison: 4, prefix: 7, postfix: 9, atom: 10 };
const LEVELS = { 2: '||', 3: '&&', 4: '== != < <= > >=', 5: '+ -', 6: '* / %', 8: '**' };
export const BINARY = new Map(
  Object.entries(LEVELS).flatMap(([power, symbols]) => symbols.split(' ').map((symbol) => [symbol, Number(power)])),
);

function powerOf(type) {
  if (type === '?') return POWER.choice;
  return ['(', '[', '.'].includes(type) ? POWER.postfix : (BINARY.get(type) ?? -1);
}

class Parser {
  at = 0;

  constructor(source) {
    this.source = source;
    this.tokens = tokenize(source);
  }

  peek(ahead = 0) {
    return this.tokens[this.at + ahead]?.type;
  }

  fail() {
    const { text, offset } = this.tokens[this.at];
    throw new ParseError(`Unexpected ${text}`, this.source, offset);
  }

  eat(type) {
    return this.peek() === type ? this.tokens[this.at++] : undefined;
  }

  expect(type) {
    return this.eat(type) ?? this.fail();
  }

  until(closer, item = () => this.expression()) {
    const items = [];
    while (!this.eat(closer)) {
      items.push(item());
      if (this.peek() !== closer) this.expect(',');
    }
    return items;
  }

  enclosed(closer) {
    const inner = this.expression();
    this.expect(closer);
    return inner;
  }

  expression(least = POWER.open) {
    let left = this.prefix();
    while (powerOf(this.peek()) >= least) left = this.infix(left, this.expect(this.peek()).type);
    return left;
  }

  startsFunction() {
    if (this.peek() !== '(') return this.peek() === 'name' && this.peek(1) === '=>';
    let ahead = 1;
    while (['name', ','].includes(this.peek(ahead))) ahead++;
    return this.peek(ahead) === ')' && this.peek(ahead + 1) === '=>';
  }

  prefix() {
    const name = () => this.expect('name').text;
    if (this.startsFunction()) {
      const names = this.eat('(') ? this.until(')', name) : [name()];
      this.expect('=>');
      return { type: 'fn', names, parts: [this.expression()] };
    }
    if (this.eat('let')) {
      const bound = name();
      this.expect('=');
      return { type: 'let', name: bound, parts: [this.enclosed('in'), this.expression()] };
    }
    if (this.eat('(')) return this.enclosed(')');
    if (this.eat('[')) return { type: 'list', parts: this.until(']') };
    if (this.eat('-')) return { type: 'neg', parts: [this.expression(POWER.prefix)] };
    if (this.eat('!')) return { type: '!', parts: [this.expression(POWER.prefix)] };
    if (this.peek() === 'name') return { type: 'name', name: name(), parts: [] };
    const { text } = this.expect('literal');
    return {
      type: 'literal',
      value: /^\d/.test(text) ? Number(text) : JSON.parse(text.replaceAll('\n', '\\n')),
      parts: [],
    };
  }

  infix(left, type) {
    if (type === '(') return { type: 'call', parts: [left, ...this.until(')')] };
    if (type === '[') return { type: 'index', parts: [left, this.enclosed(']')] };
    if (type === '.') return { type, name: this.expect('name').text, parts: [left] };
    if (type === '?') return { type, parts: [left, this.enclosed(':'), this.expression()] };
    const power = BINARY.get(type);
    const right = this.expression(type === '**' ? power : power + 1);
    if (power === POWER.comparison && powerOf(this.peek()) === power) this.fail();
    return { type, parts: [left, right] };
  }
}

export function parse(source) {
  return new Parser(source).enclosed('end');
}
