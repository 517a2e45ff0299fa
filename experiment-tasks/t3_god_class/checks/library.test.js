import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readFileSync } from 'node:fs';
import { Catalogue } from '../catalogue.js';
import { Fines } from '../fines.js';
import { Library } from '../library.js';
import { Loans } from '../loans.js';

function lent(parts) {
  const library = new Library(parts);
  library.addBook('x', 5);
  library.borrow('m', 'x', 0);
  return library;
}

test('the catalogue counts copies', () => {
  const catalogue = new Catalogue();
  catalogue.add('x', 1);
  catalogue.take('x');
  assert.throws(() => catalogue.take('x'), /No copy/);
  catalogue.giveBack('x');
  assert.equal(catalogue.available('x'), 1);
});
test('loans are due in 14 days', () => {
  const loans = new Loans();
  loans.open('m', 'x', 3);
  assert.equal(loans.close('m', 'x'), 17);
  assert.throws(() => loans.close('m', 'x'), /No loan/);
});
test('a fine is capped, and never negative', () => {
  const fines = new Fines();
  fines.charge('m', 99);
  assert.equal(fines.owed('m'), 1000);
  fines.pay('m', 2000);
  assert.equal(fines.owed('m'), 0);
});
test('an early return is free', () => assert.equal(lent().giveBack('m', 'x', 2), 0));
test('fines block a member until paid', () => {
  const library = lent();
  assert.equal(library.giveBack('m', 'x', 34), 500);
  assert.throws(() => library.borrow('m', 'x', 35), /Unpaid/);
  library.pay('m', 1);
  library.borrow('m', 'x', 35);
});
test('three loans at most', () => {
  const library = lent();
  library.borrow('m', 'x', 0);
  library.borrow('m', 'x', 0);
  assert.throws(() => library.borrow('m', 'x', 0), /Too many/);
});
test('uses the parts it is given', () => {
  const parts = { catalogue: new Catalogue(), loans: new Loans() };
  lent(parts);
  assert.deepEqual([parts.catalogue.available('x'), parts.loans.count('m')], [4, 1]);
});
test('the parts stand alone', () => {
  for (const name of ['catalogue', 'loans', 'fines'])
    assert.doesNotMatch(readFileSync(`${name}.js`, 'utf8'), /from\s*['"]\.\/(catalogue|loans|fines)/);
});
