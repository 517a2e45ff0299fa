import { afterEach, expect, test } from 'vitest';
import { throwawayFolder } from '../../test/support/folders.ts';
import { cleanUp, onCleanUp } from '../../test/support/service.ts';
import { createConversationMemory, forgetConversations } from './memory.ts';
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

test("forgetting a session removes its journal and notes, and no other's", () => {
  const { memory, store } = open();
  for (const owner of [main, other]) {
    memory.append(owner, [entry('a')]);
    memory.writeNote(owner, 'note', 'kept');
  }
  const traces = (owner) => [memory.journal(owner)[0], memory.readNote(owner, 'note')].filter(Boolean).length;
  forgetConversations(store, ['one']);
  expect([traces(main), traces(other)]).toEqual([0, 2]);
  forgetConversations(store);
  expect(traces(other)).toBe(0);
});

test('a database that is not open throws, and does not pass for an empty one', () => {
  const { memory, store } = open();
  store.close();
  expect(() => memory.journal(main)).toThrow('closed');
});
