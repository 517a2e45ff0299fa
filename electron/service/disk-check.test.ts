import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { throwawayFolder, writeFiles } from '../../test/support/folders.ts';
import { guardedFolders } from '../base/guarded-folders.ts';
import { diskOf } from './disk-check.ts';

const known = (folder, ...names) => new Map(names.map((name) => [join(folder, name), 'one\ntwo']));

test('a file with a BOM and CRLF is the same as its lines, and a missing or longer one is not', async () => {
  const folder = throwawayFolder();
  writeFiles(folder, { same: '\uFEFFone\r\ntwo\r\n', longer: 'one\ntwo\nthree' });
  const verdicts = await diskOf(folder, [])(known(folder, 'same', 'longer', 'gone'));
  expect([...verdicts]).toEqual([join(folder, 'same')]);
});

test('a folder that macOS guards is not looked into, also through a link, until the user allows it', async () => {
  const HOME = throwawayFolder();
  writeFiles(HOME, { 'Documents/a': 'one\ntwo', 'code/b': 'one\ntwo' });
  symlinkSync(join(HOME, 'Documents/a'), join(HOME, 'code/link'));
  const files = known(HOME, 'Documents/a', 'code/link', 'code/b');
  const asked = async (checkGuardedFolders) =>
    (await diskOf(join(HOME, 'code'), checkGuardedFolders ? [] : guardedFolders({ HOME }, 'darwin'))(files)).size;
  expect([await asked(false), await asked(true)]).toEqual([1, 3]);
});

test('the disk has no say about a session whose folder is not on it', async () => {
  const absent = join(throwawayFolder(), 'in-a-container');
  const elsewhere = throwawayFolder({ a: 'one\ntwo' });
  expect((await diskOf(absent, [])(known(elsewhere, 'a'))).size).toBe(0);
});
