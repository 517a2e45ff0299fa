import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterEach, expect, test } from 'vitest';
import { throwawayFolder } from '../../test/support/folders.ts';
import { cleanUp, onCleanUp } from '../../test/support/service.ts';
import { createTranscriptFinder } from '../clients/claude/settings/session-folder.ts';
import { createConversationMemory } from './memory.ts';
import { StorageError } from './problems.ts';
import {
  adoptNeededFiles,
  deleteSavedFiles,
  expireSavedFiles,
  markNeeded,
  sessionsNeedingFiles,
} from './saved-files.ts';
import { openStore } from './store.ts';

afterEach(cleanUp);

const CLIENTS_OWN = {
  'projects/-app/one.jsonl': '',
  'projects/-app/one/tool-results/a.txt': 'a',
  'projects/-app/two.jsonl': '',
};

function open() {
  const [dataDir, configDir] = [throwawayFolder(), throwawayFolder(CLIENTS_OWN)];
  const store = openStore(dataDir);
  onCleanUp(() => store.close());
  const memory = createConversationMemory(store, createTranscriptFinder({ CLAUDE_CONFIG_DIR: configDir }, dataDir));
  function save(sessionId, text = 'text') {
    memory.save(sessionId, memory.savedFolder(sessionId), [{ name: 'report.txt', text }]);
    return `${memory.savedFolder(sessionId)}report.txt`;
  }
  return { store, memory, dataDir, configDir, save, transcript: (id) => join(configDir, `projects/-app/${id}.jsonl`) };
}

test("a file goes beside its session's transcript, is its owner's alone, and is written once", () => {
  const { save, configDir } = open();
  const [path] = [save('one', 'first'), save('one', 'second')];
  expect(path).toBe(join(configDir, 'projects/-app/one/plateau/report.txt'));
  expect([readFileSync(path, 'utf8'), statSync(path).mode & 0o777]).toEqual(['first', 0o600]);
});

test.each(['unknown', '../-app/one', '../../escape'])(
  'a session %s with no transcript has a folder in saved/',
  (id) => {
    const { save, dataDir } = open();
    expect(dirname(dirname(save(id)))).toBe(join(dataDir, 'saved'));
  },
);

test("deleting reaches a session's files wherever they are, and nothing of the client's or the user's", () => {
  const { save, dataDir, configDir } = open();
  const paths = ['one', 'two', 'elsewhere'].map((id) => save(id));
  writeFileSync(join(dataDir, 'saved/letter.txt'), 'not ours');
  deleteSavedFiles(dataDir, ['one']);
  expect(paths.map(existsSync)).toEqual([false, true, true]);
  deleteSavedFiles(dataDir);
  expect([paths.filter(existsSync), readdirSync(join(dataDir, 'saved'))]).toEqual([[], ['letter.txt']]);
  expect(Object.keys(CLIENTS_OWN).filter((name) => !existsSync(join(configDir, name)))).toEqual([]);
});

test('files that a history needs last as long as its transcript, whatever the database knows', () => {
  const { save, dataDir, memory, transcript } = open();
  const paths = [save('one'), save('two')];
  markNeeded(dataDir, 'one', memory.savedFolder('one'), transcript('one'));
  expireSavedFiles(dataDir, [], Infinity);
  expect([paths.map(existsSync), [...sessionsNeedingFiles(dataDir)]]).toEqual([[true, false], ['one']]);
  rmSync(transcript('one'));
  expireSavedFiles(dataDir, [], Infinity);
  expect([paths.filter(existsSync), readdirSync(join(dataDir, 'saved'))]).toEqual([[], []]);
});

test("the files of release 0.2's mod checkpoints are spared as they were", () => {
  const { save, dataDir, memory, store, transcript } = open();
  const path = save('old');
  memory.writeNote({ sessionId: 'old', conversationId: 'main' }, 'mod-transcript', transcript('two'));
  adoptNeededFiles(store);
  expireSavedFiles(dataDir, [], Infinity);
  expect([existsSync(path), [...sessionsNeedingFiles(dataDir)]]).toEqual([true, ['old']]);
});

test('a file that cannot be saved is a storage problem', () => {
  const { save, store, dataDir } = open();
  writeFileSync(join(dataDir, 'saved'), 'in the way');
  expect(() => save('elsewhere')).toThrow(StorageError);
  expect(store.problem()?.message).toContain('saved');
});
