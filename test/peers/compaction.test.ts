// Plateau puts off the client's compaction, so a direct client would have compacted at other calls.
import { expect, test } from 'vitest';
import { answer } from '../../electron/lab/mock/steps.ts';
import { promptTokens } from '../../shared/usage.ts';
import { readAll, sources } from '../support/chores.ts';
import { bareEnv } from '../support/service.ts';
import { MODELS, startStage } from '../support/stage.ts';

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

test('the baseline compacts where the user has told the client to', async () => {
  const env = { ...bareEnv(), CLAUDE_CODE_AUTO_COMPACT_WINDOW: '100000' };
  const stage = await startStage({ settings: { strategy: 'project', ceiling: 30_000 }, env });
  await stage.turn(stage.client({ files }), 'Read.', [...readAll('/work/app', files), answer('Read.')]);
  expect(stage.ledger.at(-1).heldTokens).toBeGreaterThan(100_000);
  expect(Math.max(...stage.ledger.map((call) => call.baselineContextTokens))).toBeLessThanOrEqual(67_000);
});

test.each([MODELS, MODELS.toReversed()])(
  'from %s to %s, the baseline goes on in the new model’s tokens',
  async (from, to) => {
    async function lastCall(strategy) {
      const stage = await startStage({ settings: { strategy } });
      const client = stage.client({ files, model: 'claude-sonnet-4-6' });
      // Both models take the older one's dialect.
      client.options.fields = { model: from };
      await stage.turn(client, 'Read.', [...readAll('/work/app', files).slice(0, 30), answer('Read.')]);
      stage.takeBreak();
      await stage.turn(client, 'And now?');
      client.options.fields = { model: to };
      await stage.turn(client, 'And now?');
      await stage.turn(client, 'And now?');
      return stage.ledger.at(-1);
    }
    const [direct, projected] = [await lastCall('off'), await lastCall('auto')];
    expect(projected).toMatchObject({
      model: to,
      contextTokens: expect.toSatisfy((size) => size < direct.contextTokens / 2),
    });
    expect(Math.abs(projected.baselineContextTokens / direct.contextTokens - 1)).toBeLessThan(0.08);
  },
);
