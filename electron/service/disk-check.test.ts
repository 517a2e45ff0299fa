import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { throwawayFolder, writeFiles } from '../../test/support/folders.ts';
import { guardedFolders } from '../base/guarded-folders.ts';
import { diskOf } from './disk-check.ts';

const known = (path) => ({ path, sawEnd: true, runs: [{ first: 1, lines: [{ text: 'one' }, { text: 'two' }] }] });

test('a file with a BOM and CRLF is the same as its lines, and a missing or longer one has changed', async () => {
  const folder = throwawayFolder();
  writeFiles(folder, { same: '\uFEFFone\r\ntwo\r\n', longer: 'one\ntwo\nthree' });
  const verdicts = await diskOf(folder, [])(['same', 'longer', 'gone'].map((name) => known(join(folder, name))));
  expect([...verdicts.values()]).toEqual(['same', 'changed', 'changed']);
});

test('a folder that macOS guards is not looked into, also through a link, until the user allows it', async () => {
  const HOME = throwawayFolder();
  writeFiles(HOME, { 'Documents/a': 'other', 'code/b': 'other' });
  symlinkSync(join(HOME, 'Documents/a'), join(HOME, 'code/link'));
  const files = ['Documents/a', 'code/link', 'code/b'].map((name) => known(join(HOME, name)));
  const asked = async (checkGuardedFolders) =>
    (await diskOf(join(HOME, 'code'), checkGuardedFolders ? [] : guardedFolders({ HOME }, 'darwin'))(files)).size;
  expect([await asked(false), await asked(true)]).toEqual([1, 3]);
});

test('the disk has no say about a session whose folder is not on it', async () => {
  const absent = join(throwawayFolder(), 'in-a-container');
  expect((await diskOf(absent, [])([known(join(absent, 'a'))])).size).toBe(0);
});
