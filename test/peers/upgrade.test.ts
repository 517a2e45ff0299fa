// A new release words its checkpoints and compresses its output differently. A session under way must not notice.
import { expect, test, vi } from 'vitest';
import { answer, bash } from '../../electron/lab/mock/steps.ts';
import { noisyBuild, readAll, sources } from '../support/chores.ts';
import { rewritesIn, textIn } from '../support/shown.ts';
import { MODELS, startStage } from '../support/stage.ts';

const release = vi.hoisted(() => ({ isNew: false }));

vi.mock('../../electron/core/projection/record.ts', async (importOriginal) => {
  const original = await importOriginal();
  return { ...original, recordText: (...args) => (release.isNew ? 'NEW RECORD\n' : '') + original.recordText(...args) };
});

vi.mock('../../electron/core/compression/output.ts', async (importOriginal) => {
  const original = await importOriginal();
  const compressOutput = (...args) => {
    const compressed = original.compressOutput(...args);
    return compressed && release.isNew ? { ...compressed, text: `NEW RULE\n${compressed.text}` } : compressed;
  };
  return { ...original, compressOutput };
});

test.each(MODELS)('on %s, an upgrade in mid-session changes only what has not yet been sent', async (model) => {
  release.isNew = false;
  const stage = await startStage({ settings: { strategy: 'project', ceiling: 40_000 } });
  const files = sources('f', 12, 4000);
  const client = stage.client({ model, files, tools: { Bash: ({ command }) => ({ content: noisyBuild(command) }) } });
  await stage.turn(client, 'Read and build.', [...readAll('/work/app', files), bash('make build'), answer('Built.')]);
  const from = stage.api.calls().length - 1;

  await stage.restart(() => (release.isNew = true));
  await stage.turn(client, 'Build the rest.', [bash('make test'), answer('Built.')]);

  expect(rewritesIn(stage.api.calls().slice(from))).toEqual([]);
  expect(textIn(stage.last()).match(/NEW R\w+/g)).toEqual(['NEW RULE']);

  await stage.turn(client, 'Read again.', readAll('/work/app', files));
  expect(textIn(stage.last())).toContain('NEW RECORD');
  expect([stage.api.refusals(), stage.incidents]).toEqual([[], []]);
});
