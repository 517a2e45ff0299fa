import { afterEach, expect, test } from 'vitest';
import { throwawayFolder } from '../../test/support/folders.ts';
import { cleanUp, onCleanUp } from '../../test/support/service.ts';
import { StorageError } from './problems.ts';
import { type Db, openStore } from './store.ts';

afterEach(cleanUp);

function open() {
  const problems: string[] = [];
  const store = openStore(throwawayFolder(), { carryOn: true, onProblem: ({ kind }) => problems.push(kind) });
  onCleanUp(() => store.close());
  const names = () => store.read((db) => db.prepare('SELECT name FROM notes ORDER BY rowid').pluck().all());
  return { store, problems, names };
}

const note = (name: string) => (db: Db) =>
  void db.prepare("INSERT INTO notes VALUES ('', '', ?, ?)").run(name, 'x'.repeat(50_000));

test("a write is all or nothing, and a caller's own mistake is no storage problem", () => {
  const { store, problems, names } = open();
  expect(() => store.write((db) => [note('same')(db), store.write(note('same'))])).toThrow('UNIQUE');
  expect([names(), problems]).toEqual([[], []]);
});

test('on a full disk a write fails, is reported once, and deferred ones land in order when there is room', () => {
  const { store, problems, names } = open();
  const allowPages = (pages: number) => store.read((db) => db.prepare(`PRAGMA max_page_count = ${pages}`).get());
  allowPages(1);
  expect(() => store.write(note('refused'))).toThrow(StorageError);
  for (const name of ['first', 'second', 'first', 'third']) store.writeOrDefer(note(name));
  expect(store.problem()?.message).toMatch(/is full\. Free some space/);
  allowPages(100_000);
  store.check();
  expect([names(), problems, store.problem()]).toEqual([['first', 'second', 'third'], ['full'], undefined]);
});

test('a problem is over once writes work again, even if none was waiting', () => {
  const { store } = open();
  store.read((db) => db.prepare('PRAGMA max_page_count = 1').get());
  expect(() => store.write(note('refused'))).toThrow(StorageError);
  store.read((db) => db.prepare('PRAGMA max_page_count = 100000').get());
  store.check();
  expect(store.problem()).toBeUndefined();
});
