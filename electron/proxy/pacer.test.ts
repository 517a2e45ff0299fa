import { expect, test } from 'vitest';
import { awaited } from '../core/work.ts';
import { Pacer } from './pacer.ts';

function* noting(log: string[], name: string, pauses: number) {
  for (let step = 0; step < pauses; step++) {
    log.push(`${name}${step}`);
    yield;
  }
  log.push(`${name} ends`);
}

test('other events are handled between the slices of long work', async () => {
  const log = [];
  new Pacer(0).run('a', noting(log, 'long', 3));
  setImmediate(() => log.push('a stream moves'));
  await expect.poll(() => log).toEqual(['long0', 'long1', 'a stream moves', 'long2', 'long ends']);
});

test("short work ends at once, unless it is behind its own session's", async () => {
  const [pacer, log] = [new Pacer(0), []];
  pacer.run('a', noting(log, 'long', 2));
  pacer.run('a', noting(log, 'own', 0));
  pacer.run('b', noting(log, 'other', 0));
  expect(log).toEqual(['long0', 'other ends']);
  await expect.poll(() => log.slice(2)).toEqual(['long1', 'long ends', 'own ends']);
});

test("work that waits holds up its own session's, and no other", async () => {
  const [pacer, log, disk] = [new Pacer(), [], Promise.withResolvers<string>()];
  pacer.run(
    'a',
    (function* () {
      log.push(yield* awaited(disk.promise));
    })(),
  );
  pacer.run('a', noting(log, 'own', 0));
  pacer.run('b', noting(log, 'other', 0));
  disk.resolve('the disk answers');
  await expect.poll(() => log).toEqual(['other ends', 'the disk answers', 'own ends']);
});
