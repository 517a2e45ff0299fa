import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { throwawayFolder } from '../../test/support/folders.ts';
import { isRunning } from '../../test/support/processes.ts';
import { readInOrder } from './pool.ts';

const row = (content) => `${JSON.stringify({ type: 'user', message: { role: 'user', content } })}\n`;

const reasonsIn = (results) => Array.fromAsync(results, ([, result]) => result.whySkipped);

function survey(folder, names, { signal, heapMb }) {
  const files = names.map((name) => ({ path: join(folder, name) }));
  return readInOrder(files, { heapMb }, 1, signal);
}

/** A survey that has read one file. The next is a pipe with no writer, at which its process waits. */
async function stuckSurvey() {
  const folder = throwawayFolder({ 'small.jsonl': row('Hello') });
  execFileSync('mkfifo', [join(folder, 'pipe.jsonl')]);
  const stop = new AbortController();
  onTestFinished(() => stop.abort());
  const results = survey(folder, ['small.jsonl', 'pipe.jsonl', 'small.jsonl'], stop);
  await results.next();
  const pid = Number(execFileSync('pgrep', ['-n', '-P', `${process.pid}`, '-f', 'entry/process']));
  return { results, pid, stop };
}

test('a file that needs too much memory is skipped, and the next is read', async () => {
  const folder = throwawayFolder({
    'huge.jsonl': row('A long prompt. '.repeat(4000)).repeat(1500),
    'small.jsonl': row('Hello'),
  });
  const results = survey(folder, ['huge.jsonl', 'small.jsonl'], { heapMb: 64 });
  expect(await reasonsIn(results)).toEqual(['it needs too much memory', undefined]);
});

test('a process that is killed costs its file, and nothing else', async () => {
  const { results, pid } = await stuckSurvey();
  process.kill(pid, 'SIGKILL');
  expect(await reasonsIn(results)).toEqual(['the process that read it ended unexpectedly', undefined]);
});

test('cancelling ends the processes', async () => {
  const { results, pid, stop } = await stuckSurvey();
  stop.abort();
  await expect(results.next()).rejects.toThrow();
  await expect.poll(() => isRunning(pid)).toBe(false);
});
