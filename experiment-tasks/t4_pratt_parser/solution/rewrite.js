import { EvaluationError, evaluate } from './evaluate.js';
import { BINARY } from './parser.js';
import { format } from './print.js';

function boundBy(node) {
  if (node.type === 'let') return [node.name];
  return node.type === 'fn' ? node.names : [];
}

function freeIn(node) {
  if (node.type === 'name') return [node.name];
  return node.parts.flatMap(freeIn).filter((name) => !boundBy(node).includes(name));
}

export function freeNames(tree) {
  return [...new Set(freeIn(tree))].sort((a, b) => (a < b ? -1 : 1));
}

function renameBinder(node, old, avoided) {
  const taken = new Set([...avoided, ...boundBy(node), ...node.parts.flatMap(freeIn)]);
  let fresh = old;
  while (taken.has(fresh)) fresh += '_';
  const parts = node.parts.map((part) => substitute(part, old, { type: 'name', name: fresh, parts: [] }));
  if (node.type === 'let') return { ...node, name: fresh, parts };
  return { ...node, names: node.names.map((name) => (name === old ? fresh : name)), parts };
}

export function substitute(tree, name, replacement) {
  if (!freeIn(tree).includes(name)) return tree;
  if (tree.type === 'name') return replacement;
  const incoming = freeIn(replacement);
  const safe = boundBy(tree)
    .filter((bound) => incoming.includes(bound))
    .reduce((node, bound) => renameBinder(node, bound, incoming), tree);
  return { ...safe, parts: safe.parts.map((part) => substitute(part, name, replacement)) };
}

function isConstant({ type, parts }) {
  return type === 'literal' || (type === 'neg' && typeof parts[0].value === 'number');
}

function literalOf(value) {
  if (typeof value === 'number' && value < 0) return { type: 'neg', parts: [literalOf(-value)] };
  return { type: 'literal', value, parts: [] };
}

function fold(node) {
  try {
    const value = evaluate(format(node));
    return typeof value === 'number' && !Number.isFinite(value) ? node : literalOf(value);
  } catch (error) {
    if (error instanceof EvaluationError) return node;
    throw error;
  }
}

export function simplify(tree) {
  const node = { ...tree, parts: tree.parts.map(simplify) };
  const [first, second, third] = node.parts;
  switch (node.type) {
    case 'let':
      return isConstant(first) ? simplify(substitute(second, node.name, first)) : node;
    case '?':
      if (typeof first.value !== 'boolean') return node;
      return first.value ? second : third;
    case '&&':
    case '||':
      if (first.value === (node.type === '||')) return first;
      break;
    default:
      if (!BINARY.has(node.type) && node.type !== 'neg' && node.type !== '!') return node;
  }
  return node.parts.every(isConstant) ? fold(node) : node;
}
