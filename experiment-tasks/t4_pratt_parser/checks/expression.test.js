import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  EvaluationError,
  evaluate,
  format,
  freeNames,
  ParseError,
  parse,
  show,
  simplify,
  substitute,
} from '../expression.js';

const TREES = [
  ['1 + 2 * 3 - 4', '(- (+ 1 (* 2 3)) 4)'],
  ['-2 ** 3 ** -4', '(neg (** 2 (** 3 (neg 4))))'],
  ['!a || b && c <= d', '(|| (! a) (&& b (<= c d)))'],
  ['a ? b : c ? d : e', '(? a b (? c d e))'],
  ['-a.b[0](x, y,)', '(neg (call (index (. a b) 0) x y))'],
  ['[2e-3, "a\\n\\"", null, [],] # note', '(list 0.002 "a\\n\\"" null (list))'],
  ['x => (y, z) => () => x + y', '(fn (x) (fn (y z) (fn () (+ x y))))'],
  ['1 + let letter = (inner) in letter * 2', '(+ 1 (let letter inner (* letter 2)))'],
];
for (const [source, tree] of TREES) test(`parses ${source}`, () => assert.equal(show(parse(source)), tree));

const PLACES = [
  ['a < b < c', 1, 7],
  ['1 +\n  * 2', 2, 3],
  ['f(1, 2', 1, 7],
  ['1 + "open', 1, 5],
  ['1 @ 2', 1, 3],
];
for (const [source, ...place] of PLACES) {
  test(`places the error in ${JSON.stringify(source)}`, () =>
    assert.throws(
      () => parse(source),
      (error) => error instanceof ParseError && error.line === place[0] && error.column === place[1],
    ));
}

const FORMATS = [
  ['((a-b)-(c-d))*(e)', '(a - b - (c - d)) * e'],
  ['((-a)**b)**(-(c**d))', '((-a) ** b) ** -c ** d'],
  ['((a<b)==c)?(x=>x):((a?b:c)?1:2)', '(a < b) == c ? (x) => x : (a ? b : c) ? 1 : 2'],
  ['(x=>x)((let y=1 in y),[(a+b).c])', '((x) => x)(let y = 1 in y, [(a + b).c])'],
];
for (const [source, text] of FORMATS) test(`formats ${source}`, () => assert.equal(format(parse(source)), text));

const VALUES = [
  ['-2 ** 2 + 7 % 4 / 2', -2.5],
  ['["a" + "b", [1] + [2]]', ['ab', [1, 2]]],
  ['[[1, [2]] == [1, [2]], 1 != "1", "a" < "b"]', [true, true, true]],
  ['[false && nope, true || nope, true ? 1 : nope]', [false, true, 1]],
  ['[[1, 2, 3][-1], "abc"[1], len("ab")]', [3, 'b', 2]],
  ['let f = n => n < 2 ? 1 : n * f(n - 1) in f(5)', 120],
  ['let x = 1 in let f = () => x in let x = 2 in f()', 1],
  ['reduce(map(filter([1, 2, 3], x => x > 1), x => x * x), (a, b) => a + b, max(0, min(1, 2)))', 14],
];
for (const [source, value] of VALUES)
  test(`evaluates ${String(source)}`, () => assert.deepEqual(evaluate(source), value));

test('uses variables', () => assert.equal(evaluate('len(user.age)', { user: { age: 4 }, len: (n) => n * 2 }), 8));

const REFUSED = {
  types: ['1 + "a"', '"a" * 2', '1 < "a"', '1 && true', 'true && 1', '!0', '0 ? 1 : 2'],
  zero: ['1 / 0', '1 % 0'],
  'names and indexes': ['toString', 'user.constructor', '[1][1]', '[1][0.5]', '"a"[-2]'],
  calls: ['1(2)', '(x => x)(1, 2)', 'min()'],
};
for (const [title, sources] of Object.entries(REFUSED))
  test(`refuses bad ${title}`, () => {
    for (const source of sources) assert.throws(() => evaluate(source, { user: {} }), EvaluationError, source);
  });

test('finds the free names', () =>
  assert.deepEqual(freeNames(parse('let f = x => f(x, z) in [x.y, z, len]')), ['len', 'x', 'z']));
test('substitutes only free uses', () => {
  const tree = parse('x * (x => x)(x)');
  assert.deepEqual(
    [format(substitute(tree, 'x', parse('a + 1'))), format(tree)],
    ['(a + 1) * ((x) => x)(a + 1)', 'x * ((x) => x)(x)'],
  );
});
test('renames a binder that would capture', () =>
  assert.equal(
    format(substitute(parse('[(y, y_) => x + y, y => y, let y = x in y]'), 'x', parse('y'))),
    '[(y__, y_) => y + y__, (y) => y, let y_ = y in y_]',
  ));

const SIMPLER = [
  ['x + (1 - 3) * 2 + 1 / 0', 'x + -4 + 1 / 0'],
  ['(1 - 3) ** x', '(-2) ** x'],
  ['[1 < 2 ? a : b, false && a, a && false, 9 ** 999]', '[a, false, a && false, 9 ** 999]'],
  ['let n = 1 + 1 in x => n * 3 + x', '(x) => 6 + x'],
];
for (const [source, simpler] of SIMPLER)
  test(`simplifies ${source}`, () => assert.equal(format(simplify(parse(source))), simpler));
