import assert from 'node:assert/strict';
import { test } from 'node:test';
import { compile, fromGlob } from '../regex.js';

let seed = 1;
const random = (below) => (seed = (seed * 48271) % 2147483647) % below;
function agrees(pattern, text, flags = '') {
  const [ours, native] = [compile(pattern, flags).exec(text), new RegExp(pattern, flags).exec(text)];
  assert.deepEqual(
    ours && [ours.index, ...ours.captures],
    native && [native.index, ...native],
    `${pattern} on ${text}`,
  );
}

const CASES = [
  ['the leftmost match', 'b.d', 'abcdbed'],
  ['no match', 'xyz', 'xy'],
  ['classes', '[a-c_-]+[^0-9]', '9a-_c!'],
  ['shorthands', '\\d+\\s\\w+\\W[\\D]\\S', 'at 12 ab_.xy'],
  ['escapes', '\\(\\.\\\\\\t[\\]\\n]', '(.\\\t\n'],
  ['anchors', '^b|c$', 'abc'],
  ['word boundaries', '\\bcat\\B.', 'concat cat cats'],
  ['alternation prefers the left', '(a|ab|)(c|bcd)', 'abcd'],
  ['greedy and lazy', '(a+?)(a*)(b??)', 'aaab'],
  ['counted repeats', '(a{2})(a{1,2}?)(a{2,})', 'aaaaaaa'],
  ['an unset group', '(a)|(?:x)?(b)', 'b'],
  ['a loop clears its groups', '(?:(a)|(b))+', 'ab'],
  ['an empty round is rejected', '(a*)*b(c*)+', 'b'],
  ['back-references', '(x)?(\\w+) \\2\\1', 'so it it is'],
  ['lookahead', '(?=(\\w+))a(?!b)', 'ab acd'],
  ['the i flag', '([a-c]x)[^q]\\1', 'BxQbx BxzbX', 'i'],
  ['the m flag', '^b$', 'a\nb\nc', 'm'],
  ['the s flag', 'a.b', 'a\nb', 's'],
  ['a dot stops at a line end', '.+', 'ab\nc'],
];
for (const [title, ...rest] of CASES) test(title, () => agrees(...rest));

test('named groups', () =>
  assert.deepEqual(
    { ...compile('(?<year>\\d+)-(?<day>\\d+)').exec('1-2 2026-25', 3).named },
    { year: '2026', day: '25' },
  ));
test('test', () => assert.deepEqual([compile('^a').test('ab'), compile('^a').test('ba')], [true, false]));
test('findAll steps past empty matches', () => assert.deepEqual(compile('a*').findAll('baab'), ['', 'aa', '', '']));
test('replaceAll with a template', () =>
  assert.equal(compile('(a)(?<n>b)?').replaceAll('ab a', '[$&|$1|$<n>|$$]'), '[ab|a|b|$] [a|a||$]'));
test('replaceAll with a function', () =>
  assert.equal(
    compile('x').replaceAll('axbx', ({ index }) => String(index)),
    'a1b3',
  ));
test('split', () => assert.deepEqual(compile('(,) *|z*').split('a, b,,c'), ['a', 'b', '', 'c']));
test('refuses bad syntax', () => {
  for (const bad of ['(a', 'a)', '[a', '*a', 'a**', '[z-a]', 'a{3,1}', 'a\\', '(?<n>a)(?<n>b)', '(a)\\2'])
    assert.throws(() => compile(bad), SyntaxError, bad);
  assert.throws(() => compile('a', 'q'), SyntaxError);
});
test('a long text', () => assert.ok(compile('^(?:a|b)*$').test('ab'.repeat(25_000))));
test('no exponential time', () => assert.equal(compile('(a+)+b').test('a'.repeat(40)), false));
test('does not use the built-in engine', (context) => {
  const exec = context.mock.method(RegExp.prototype, 'exec');
  compile('a+').test('aa');
  const calls = exec.mock.callCount();
  exec.mock.restore();
  assert.equal(calls, 0);
});
test('agrees with JavaScript on random patterns', () => {
  const piece = (depth) =>
    (depth > 0 && random(2) ? `(${sequence(depth - 1)}|${sequence(depth - 1)})` : ['a', 'b', '.', '[^a]'][random(4)]) +
    ['', '', '*', '+', '?', '*?', '{1,2}'][random(7)];
  const sequence = (depth) => Array.from({ length: random(3) }, () => piece(depth)).join('');
  for (let round = 0; round < 500; round++)
    agrees(sequence(2), Array.from({ length: random(7) }, () => 'abc'[random(3)]).join(''));
});
test('bounds the length of a match', () =>
  assert.deepEqual(
    ['^(ab|c){2,3}(?=xyz)', 'a(?:)*(b+){0}', '(a)\\1'].map((pattern) => compile(pattern).lengths()),
    [
      { min: 2, max: 6 },
      { min: 1, max: 1 },
      { min: 1, max: Infinity },
    ],
  ));

const GLOBS = [
  ['src/**/*.js', 'src/a.js src/x/y/a.js', 'src/a.jsx src/axjs lib/src/a.js'],
  ['{a,b{1,2}*}?,', 'ax, b2zzx,', 'a, a/, b3x,'],
  ['[a-c][!a-c]\\*(', 'bz*(', 'b/*( bb*( bzz('],
];
for (const [glob, matching, others] of GLOBS)
  test(`the glob ${glob}`, () =>
    assert.equal(
      `${matching} ${others}`
        .split(' ')
        .filter((path) => fromGlob(glob).test(path))
        .join(' '),
      matching,
    ));

test('refuses an unclosed glob', () => {
  for (const bad of ['[a', '{a,b']) assert.throws(() => fromGlob(bad), SyntaxError);
});
