import assert from 'node:assert/strict';
import { test } from 'node:test';
import { run } from '../interpreter.js';

const VALUES = [
  ['arithmetic', '(+ (* 2 3) (- 10 1 2) (- 1) (*))', 13],
  ['negative numbers', '(+ -2.5 1)', -1.5],
  ['only #f is false', '(if 0 "yes" "no")', 'yes'],
  ['closures keep state', '(define c (let ((n 0)) (lambda () (set! n (+ n 1))))) (c) (c)', 2],
  ['scope is lexical', '(define x 1) (define f (lambda () x)) (let ((x 2)) (f))', 1],
  ['let sees the outer scope', '(define x 1) (let ((x 2) (y x)) y)', 1],
  ['and and or stop early', '(list (and 1 #f nope) (or #f 0 nope) (not 0))', [false, 0, false]],
  [
    'lists',
    '(define twice (lambda (l) (if (empty? l) l (cons (* 2 (first l)) (twice (rest l)))))) (twice (list 1 2))',
    [2, 4],
  ],
  ['tail calls', '(define f (lambda (n) (if (= n 0) "done" (let ((m (- n 1))) (begin (f m)))))) (f 30000)', 'done'],
];
for (const [title, source, value] of VALUES) test(title, () => assert.deepEqual(run(source), value));

const ERRORS = [
  ['constructor', 'Unbound name: constructor'],
  ['(set! x 1)', 'Unbound name: x'],
  ['(1 2)', 'Not a function'],
  ['((lambda (a b) a) 1)', 'Expected 2 arguments, got 1'],
];
for (const [source, message] of ERRORS) test(`refuses ${source}`, () => assert.throws(() => run(source), { message }));

test('each run starts afresh', () => {
  run('(set! + 1)');
  assert.equal(run('(+ 1 1)'), 2);
});
