import { isDeepStrictEqual } from 'node:util';
import { parse } from './parser.js';

export class EvaluationError extends Error {}

function fail(message) {
  throw new EvaluationError(message);
}

const kindOf = (value) => (Array.isArray(value) ? 'list' : typeof value);

function need(value, ...kinds) {
  return kinds.includes(kindOf(value)) ? value : fail(`Expected a ${kinds.join(' or ')}`);
}

const on = (kinds, operation) => (a, b) => operation(need(a, ...kinds), need(b, kindOf(a)));
const numeric = (operation) => on(['number'], operation);
const ordering = (operation) => on(['number', 'string'], operation);
const divisor = (value) => (value === 0 ? fail('Division by zero') : value);
const equal = (a, b) => a === b || isDeepStrictEqual(a, b);
const extreme =
  (pick) =>
  (...values) =>
    values.length === 0 ? fail('No arguments') : pick(...values.map((value) => need(value, 'number')));

const STRICT = {
  '+': on(['number', 'string', 'list'], (a, b) => (Array.isArray(a) ? [...a, ...b] : a + b)),
  '-': numeric((a, b) => a - b),
  '*': numeric((a, b) => a * b),
  '/': numeric((a, b) => a / divisor(b)),
  '%': numeric((a, b) => a % divisor(b)),
  '**': numeric((a, b) => a ** b),
  '==': equal,
  '!=': (a, b) => !equal(a, b),
  '<': ordering((a, b) => a < b),
  '<=': ordering((a, b) => a <= b),
  '>': ordering((a, b) => a > b),
  '>=': ordering((a, b) => a >= b),
  neg: (value) => -need(value, 'number'),
  '!': (value) => !need(value, 'boolean'),
  list: (...items) => items,
  call: (callee, ...values) => need(callee, 'function')(...values),
  index(items, index) {
    const { length } = need(items, 'list', 'string');
    return Number.isInteger(index) && index >= -length && index < length ? items.at(index) : fail('Bad index');
  },
};

const BUILT_IN = {
  len: (items) => need(items, 'list', 'string').length,
  min: extreme(Math.min),
  max: extreme(Math.max),
  map: (items, action) => need(items, 'list').map((item) => STRICT.call(action, item)),
  filter: (items, keep) => need(items, 'list').filter((item) => need(STRICT.call(keep, item), 'boolean')),
  reduce: (items, join, start) => need(items, 'list').reduce((total, item) => STRICT.call(join, total, item), start),
};

function valueOf(node, scope) {
  const [first, second, third] = node.parts;
  const truth = (part) => need(valueOf(part, scope), 'boolean');
  switch (node.type) {
    case 'literal':
      return node.value;
    case 'name':
      return scope.has(node.name) ? scope.get(node.name) : fail(`Unknown name ${node.name}`);
    case '&&':
      return truth(first) && truth(second);
    case '||':
      return truth(first) || truth(second);
    case '?':
      return valueOf(truth(first) ? second : third, scope);
    case '.': {
      const object = need(valueOf(first, scope), 'object');
      return object && Object.hasOwn(object, node.name) ? object[node.name] : fail(`No property ${node.name}`);
    }
    case 'let': {
      const inner = new Map(scope);
      inner.set(node.name, valueOf(first, inner));
      return valueOf(second, inner);
    }
    case 'fn':
      return (...values) => {
        if (values.length !== node.names.length) fail('Wrong number of arguments');
        return valueOf(first, new Map([...scope, ...node.names.map((name, at) => [name, values[at]])]));
      };
    default:
      return STRICT[node.type](...node.parts.map((part) => valueOf(part, scope)));
  }
}

export function evaluate(source, variables = {}) {
  return valueOf(parse(source), new Map(Object.entries({ ...BUILT_IN, ...variables })));
}
