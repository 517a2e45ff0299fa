// The client's tools do more than their inputs say. Whatever they do, a checkpoint must show what is on disk, or warn.
import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { answer, bash, call, edit, read, together, write } from '../../electron/lab/mock/steps.ts';
import { createSandbox, runClaude } from '../support/claude.ts';
import { wrongRowsIn } from '../support/shown.ts';
import { MODELS, startStage } from '../support/stage.ts';

const LINES = 'one\ntwo\nthree\nfour\n';

/** By file: what it holds at first, and what the agent does to it after reading it. */
const CASES = {
  'deletion.txt': [LINES, (path) => edit(path, 'two', '')],
  'dollars.txt': [LINES, (path) => edit(path, 'two', "$& $1 $$ $'")],
  'everywhere.txt': [
    LINES,
    (path) => call('Edit', { file_path: path, old_string: 'o', new_string: '0\n', replace_all: true }),
  ],
  'windows.txt': ['\uFEFFone\r\ntwo\r\nthree\r\n', (path) => edit(path, 'one\ntwo', 'uno\ndos\ndos y medio')],
  'quotes.txt': ['say “hello”\nbye\n', (path) => edit(path, 'say "hello"', 'shout "hello"')],
  'spaces.txt': [LINES, (path) => edit(path, 'two', 'two  \nmore\t')],
  'spaces.md': [LINES, (path) => edit(path, 'two', 'two  \nmore')],
  'empty.txt': ['', (path) => edit(path, '', 'filled\n')],
  'unended.txt': ['one\ntwo', (path) => edit(path, 'two', 'two\nthree')],
  'rewritten.txt': [LINES, (path) => write(path, 'new  \r\nlines\r\n')],
  'numbers.txt': ['1\tone\n2\ttwo\n', (path) => edit(path, '2\ttwo', '7\tseven')],
  'reminder.txt': ['one\n\n<system-reminder>\ntwo\n</system-reminder>', (path) => edit(path, 'one', 'uno')],
  'respelt.txt': [LINES, () => edit('./sub/../respelt.txt', 'two', 'dos')],
  'moved.txt': [LINES, () => bash('mv moved.txt elsewhere.txt')],
  'appended.txt': [LINES, () => bash('printf five | tee -a appended.txt')],
};

test.each(MODELS)('on %s, a file in a checkpoint is what the real tools left on disk', async (model) => {
  const originals = Object.fromEntries(Object.entries(CASES).map(([name, [text]]) => [name, text]));
  const sandbox = createSandbox({ ...originals, 'twin.txt': 'outer\n', 'sub/twin.txt': 'inner\n' });
  const pathOf = (name) => `${sandbox.project}/${name}`;
  const paths = [...Object.keys(CASES), 'twin.txt', 'sub/twin.txt'].map(pathOf);
  const stage = await startStage({ settings: { strategy: 'constant' }, policy: { pinnedFiles: paths } });
  stage.book.cue([
    together(...paths.slice(0, -1).map((path) => read(path))),
    together(...Object.entries(CASES).map(([name, [, change]]) => change(pathOf(name)))),
    bash('cd sub'),
    read('twin.txt'),
    bash('true'),
    bash('pwd'),
    answer('Changed.'),
  ]);

  await runClaude(sandbox, { prompt: 'Change them.', baseUrl: stage.url, model });

  const onDisk = (path) => (existsSync(path) ? readFileSync(path, 'utf8') : undefined);
  const verdicts = paths.map((path) => [path, wrongRowsIn(stage.last(), path, onDisk(path))]);
  expect(verdicts.filter(([, wrong]) => wrong?.length)).toEqual([]);
  expect(verdicts.filter(([, wrong]) => wrong).length).toBeGreaterThanOrEqual(10);
});
