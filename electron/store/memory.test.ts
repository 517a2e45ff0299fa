import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterEach, expect, test } from 'vitest';
import { throwawayFolder } from '../../test/support/folders.ts';
import { cleanUp, onCleanUp } from '../../test/support/service.ts';
import { createConversationMemory, forgetConversations } from './memory.ts';
import { StorageError } from './problems.ts';
import { openStore } from './store.ts';

afterEach(cleanUp);

const main = { sessionId: 'one', conversationId: 'main' };
const agent = { sessionId: 'one', conversationId: 'agent' };
const other = { sessionId: 'two', conversationId: 'main' };
const entry = (anchor: string) => ({ anchor, kind: 'checkpoint', data: `{"at":"${anchor}"}` });

function open(dataDir = throwawayFolder()) {
  const store = openStore(dataDir);
  onCleanUp(() => store.close());
  return { store, dataDir, memory: createConversationMemory(store) };
}

test("each conversation's journal and notes are its own, in order, after a restart", () => {
  const first = open();
  first.memory.append(main, [entry('b'), entry('a')]);
  first.memory.append(agent, [entry('c')]);
  first.memory.append(main, [entry('d')]);
  for (const data of ['old', 'new']) first.memory.writeNote(main, 'note', data);
  first.memory.writeNote(null, 'note', 'shared');
  first.store.close();
  const { memory } = open(first.dataDir);
  expect(memory.journal(main)).toEqual(['b', 'a', 'd'].map(entry));
  expect([main, agent, null].map((owner) => memory.readNote(owner, 'note'))).toEqual(['new', undefined, 'shared']);
});

test('the owner is the newest writer of the first anchor that anyone wrote', () => {
  const { memory } = open();
  memory.append(main, [entry('shared')]);
  memory.append(other, [entry('shared')]);
  memory.append(agent, [entry('later')]);
  expect(memory.ownerOf(['unknown', 'shared', 'later'])).toEqual(other);
  expect(memory.ownerOf(['unknown'])).toBeUndefined();
});

test("a saved file is its owner's alone, is written once, and stays in the folder whatever the id", () => {
  const { memory, dataDir } = open();
  for (const text of ['first', 'second']) memory.save('../../escape', { name: 'report.txt', text });
  const path = memory.savedPath('../../escape', 'report.txt');
  expect(dirname(dirname(path))).toBe(join(dataDir, 'saved'));
  expect([readFileSync(path, 'utf8'), statSync(path).mode & 0o777]).toEqual(['first', 0o600]);
});

test("forgetting a session removes its journal, notes and files, and no other's", () => {
  const { memory, store } = open();
  for (const owner of [main, other]) {
    memory.append(owner, [entry('a')]);
    memory.writeNote(owner, 'note', 'kept');
    memory.save(owner.sessionId, { name: 'report.txt', text: 'text' });
  }
  const traces = (owner) =>
    [
      memory.journal(owner)[0],
      memory.readNote(owner, 'note'),
      existsSync(memory.savedPath(owner.sessionId, 'report.txt')),
    ].filter(Boolean).length;
  forgetConversations(store, ['one']);
  expect([traces(main), traces(other)]).toEqual([0, 3]);
  const usersOwn = join(store.dataDir, 'saved', 'letter.txt');
  writeFileSync(usersOwn, 'not ours');
  forgetConversations(store);
  expect([traces(other), existsSync(usersOwn)]).toEqual([0, true]);
});

test('a file that cannot be saved is a storage problem', () => {
  const { memory, store, dataDir } = open();
  writeFileSync(join(dataDir, 'saved'), 'in the way');
  expect(() => memory.save('one', { name: 'report.txt', text: 'text' })).toThrow(StorageError);
  expect(store.problem()?.message).toContain('saved');
});

test('a database that is not open throws, and does not pass for an empty one', () => {
  const { memory, store } = open();
  store.close();
  expect(() => memory.journal(main)).toThrow('closed');
});
