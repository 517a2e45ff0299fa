import { expect, test } from 'vitest';
import { oneAtATime } from './one-at-a-time.ts';

test('a burst of changes during a refresh makes exactly one more', async () => {
  const runs: PromiseWithResolvers<void>[] = [];
  const ask = oneAtATime(() => {
    runs.push(Promise.withResolvers());
    return runs.at(-1)!.promise;
  });
  const finish = async (run: number) => {
    runs[run]!.resolve();
    await new Promise((resolve) => setTimeout(resolve));
  };
  for (let change = 0; change < 5; change++) ask();
  expect(runs).toHaveLength(1);
  await finish(0);
  expect(runs).toHaveLength(2);
  await finish(1);
  expect(runs).toHaveLength(2);
  ask();
  expect(runs).toHaveLength(3);
});
