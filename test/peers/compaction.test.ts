// Plateau puts off the client's compaction, so a direct client would have compacted at other calls.
import { expect, test } from 'vitest';
import { answer } from '../../electron/lab/mock/steps.ts';
import { promptTokens } from '../../shared/usage.ts';
import { readAll, sources } from '../support/chores.ts';
import { startStage } from '../support/stage.ts';

const COMPACTS_AT = 167_000;
const files = sources('module', 64, 4000);
const sum = (calls, tokensOf) => calls.reduce((total, call) => total + tokensOf(call), 0);

/** Reads every third file twice, which compression shortens. */
async function work(strategy) {
  const stage = await startStage({ settings: { strategy }, window: 200_000 });
  const client = stage.client({ files, model: 'claude-sonnet-4-5' });
  for (const [index, [path, text]] of Object.entries(files).entries()) {
    const read = () => readAll('/work/app', { [path]: text });
    await stage.turn(client, `Read ${path}.`, [...read(), ...(index % 3 ? [] : read()), answer('Read.')]);
    if (stage.ledger.at(-1).contextTokens >= COMPACTS_AT) await client.compact();
  }
  return { stage, client };
}

test('through compactions, the baseline follows a client that really went direct', async () => {
  const direct = (await work('off')).stage.ledger;
  const { ledger } = (await work('compress')).stage;
  expect(ledger.filter(({ kind }) => kind === 'compaction').length).toBeGreaterThan(0);
  const estimated = sum(ledger, ({ estimates }) => promptTokens(estimates.direct));
  // The mock's summary is one line, where the baseline allows 15K tokens.
  expect(Math.abs(estimated / sum(direct, ({ usage }) => promptTokens(usage)) - 1)).toBeLessThan(0.08);
  expect(Math.abs(ledger.at(-1).baselineContextTokens - direct.at(-1).contextTokens)).toBeLessThan(25_000);
});

test('a compaction that the user types starts the baseline anew too', async () => {
  const { stage, client } = await work('compress');
  await client.compact();
  await stage.turn(client, 'Go on.', [answer('Done.')]);
  const { contextTokens, baselineContextTokens, baselineCompacted } = stage.ledger.at(-1);
  expect([baselineContextTokens, baselineCompacted]).toEqual([contextTokens, false]);
});
