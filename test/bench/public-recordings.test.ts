import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { throwawayFolder, writeFiles } from '../support/folders.ts';
import { bareEnv } from '../support/service.ts';
import { TranscriptWriter } from '../support/transcripts.ts';
import { readCorpus } from './corpus.ts';
import { fetchRecordings, readManifest } from './public-recordings.ts';

const transcript = (sessionId, calls) =>
  new TranscriptWriter({ sessionId, fields: { isSidechain: false } }).prompt('Go', calls).text();

test('sessions are found at the commit or on the checkpoint branch, at their longest, and a missing one is named', async () => {
  const host = throwawayFolder({ 'some/shop/fixtures/example.jsonl': transcript('fixture', 2) });
  const cwd = join(host, 'some/shop');
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=u', '-c', 'user.email=u@example.test', ...args], {
      cwd,
      env: bareEnv(),
      encoding: 'utf8',
      stdio: 'pipe',
    });
  const commitAll = () => git('add', '-A') + git('commit', '-m', 'Add');
  git('init');
  commitAll();
  const commit = git('rev-parse', 'HEAD').trim();
  git('switch', '--orphan', 'entire/checkpoints/v1');
  writeFiles(cwd, {
    'aa/0/full.jsonl': transcript('long', 3),
    'bb/0/full.jsonl': transcript('long', 5),
    'cc/0/full.jsonl': transcript('unlisted', 9),
  });
  commitAll();
  const manifest = ['fixture', 'long', 'gone'].map((session) => ({ repository: 'some/shop', commit, session }));
  const folder = throwawayFolder();

  expect(fetchRecordings(manifest, folder, `file://${host}`)).toEqual([manifest[2]]);
  expect(readFileSync(join(folder, 'some__shop/long.jsonl'), 'utf8')).toBe(transcript('long', 5));
  expect((await readCorpus(folder)).map(({ recording }) => recording.calls.length)).toEqual([2, 5]);
});

test('the manifest names each session once, with a whole commit', () => {
  const manifest = readManifest();
  expect(new Set(manifest.map(({ session }) => session)).size).toBe(manifest.length);
  expect(manifest.filter(({ commit }) => !/^[0-9a-f]{40}$/.test(commit))).toEqual([]);
});
