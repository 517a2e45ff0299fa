import { parse } from './parser.js';

const BUILT_IN = {
  '+': (...values) => values.reduce((a, b) => a + b, 0),
  '*': (...values) => values.reduce((a, b) => a * b, 1),
  '-': (first, ...rest) => (rest.length === 0 ? -first : rest.reduce((a, b) => a - b, first)),
  '<': (a, b) => a < b,
  '=': (a, b) => a === b,
  not: (value) => value === false,
  list: (...values) => values,
  first: (list) => list[0],
  rest: (list) => list.slice(1),
  cons: (value, list) => [value, ...list],
  'empty?': (list) => list.length === 0,
};

function bindingsWith(name, scope) {
  for (let at = scope; at; at = at.outer) if (at.bindings.has(name)) return at.bindings;
  throw new Error(`Unbound name: ${name}`);
}

/** What is left to evaluate, handed back to the loop so that the stack does not grow. */
class Tail {
  constructor(form, scope) {
    this.form = form;
    this.scope = scope;
  }
}

function sequence(forms, scope) {
  for (const form of forms.slice(0, -1)) evaluate(form, scope);
  return new Tail(forms.at(-1), scope);
}

function until(stopsAtFalse) {
  return (forms, scope) => {
    let value = stopsAtFalse;
    for (const form of forms) {
      value = evaluate(form, scope);
      if ((value === false) === stopsAtFalse) break;
    }
    return value;
  };
}

const SPECIAL = new Map(
  Object.entries({
    define: ([{ name }, form], scope) => scope.bindings.set(name, evaluate(form, scope)).get(name),
    'set!': ([{ name }, form], scope) => bindingsWith(name, scope).set(name, evaluate(form, scope)).get(name),
    if: ([test, yes, no], scope) => new Tail(evaluate(test, scope) === false ? no : yes, scope),
    begin: sequence,
    and: until(true),
    or: until(false),
    let([pairs, ...body], outer) {
      const bindings = new Map(pairs.items.map(({ items: [{ name }, form] }) => [name, evaluate(form, outer)]));
      return sequence(body, { bindings, outer });
    },
    lambda:
      ([{ items }, ...body], outer) =>
      (...values) => {
        if (values.length !== items.length) throw new Error(`Expected ${items.length} arguments, got ${values.length}`);
        return sequence(body, { bindings: new Map(items.map(({ name }, index) => [name, values[index]])), outer });
      },
  }),
);

function step({ form, scope }) {
  if (form.type === 'literal') return form.value;
  if (form.type === 'name') return bindingsWith(form.name, scope).get(form.name);
  const [head, ...rest] = form.items;
  if (SPECIAL.has(head.name)) return SPECIAL.get(head.name)(rest, scope);
  const callee = evaluate(head, scope);
  if (typeof callee !== 'function') throw new Error('Not a function');
  return callee(...rest.map((argument) => evaluate(argument, scope)));
}

function evaluate(form, scope) {
  let result = new Tail(form, scope);
  while (result instanceof Tail) result = step(result);
  return result;
}

export function run(source) {
  const scope = { bindings: new Map(Object.entries(BUILT_IN)) };
  return parse(source)
    .map((form) => evaluate(form, scope))
    .at(-1);
}
