import { BINARY, POWER } from './parser.js';

export function show(node) {
  const parts = node.parts.map(show);
  switch (node.type) {
    case 'literal':
      return JSON.stringify(node.value);
    case 'name':
      return node.name;
    case '.':
      return `(. ${parts[0]} ${node.name})`;
    case 'fn':
      return `(fn (${node.names.join(' ')}) ${parts[0]})`;
    case 'let':
      return `(let ${node.name} ${parts.join(' ')})`;
    default:
      return `(${[node.type, ...parts].join(' ')})`;
  }
}

const POWERS = new Map([
  ...BINARY,
  ['fn', POWER.open],
  ['let', POWER.open],
  ['?', POWER.choice],
  ['neg', POWER.prefix],
  ['!', POWER.prefix],
]);

function operand(node, least) {
  return (POWERS.get(node.type) ?? POWER.atom) < least ? `(${format(node)})` : format(node);
}

function formatBinary({ type, parts: [left, right] }) {
  const power = BINARY.get(type);
  if (type === '**') return `${operand(left, power + 1)} ** ${operand(right, POWER.prefix)}`;
  return `${operand(left, power === POWER.comparison ? power + 1 : power)} ${type} ${operand(right, power + 1)}`;
}

export function format(node) {
  const [first, ...rest] = node.parts;
  switch (node.type) {
    case 'literal':
    case 'name':
      return show(node);
    case 'list':
      return `[${node.parts.map(format).join(', ')}]`;
    case 'neg':
      return `-${operand(first, POWER.prefix)}`;
    case '!':
      return `!${operand(first, POWER.prefix)}`;
    case 'call':
      return `${operand(first, POWER.postfix)}(${rest.map(format).join(', ')})`;
    case 'index':
      return `${operand(first, POWER.postfix)}[${format(rest[0])}]`;
    case '.':
      return `${operand(first, POWER.postfix)}.${node.name}`;
    case '?':
      return `${operand(first, POWER.choice + 1)} ? ${format(rest[0])} : ${format(rest[1])}`;
    case 'fn':
      return `(${node.names.join(', ')}) => ${format(first)}`;
    case 'let':
      return `let ${node.name} = ${format(first)} in ${format(rest[0])}`;
    default:
      return formatBinary(node);
  }
}
