// A proxy that disturbs the prompt cache costs more than it saves.
import { chmodSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { createPlaybook } from '../../electron/lab/mock/playbook.ts';
import { ScriptedClient } from '../../electron/lab/mock/client.ts';
import { answer, bash, read } from '../../electron/lab/mock/steps.ts';
import { noisyBuild, readAll, sources } from '../support/chores.ts';
import { createSandbox, runClaude } from '../support/claude.ts';
import { mockApi } from '../support/mock.ts';
import { fileAsShown, lastOutput, rewritesIn } from '../support/shown.ts';
import { MODELS, startStage } from '../support/stage.ts';

const tools = { Bash: ({ command }) => ({ content: noisyBuild(command) }) };

describe.each(MODELS)('on %s', (model) => {
  test.each([
    ['short', 1, '5m'],
    ['long', 5, '5m'],
    ['long', 5, '1h'],
  ])(
    'ten %s turns (%i reads each, %s cache) only append between checkpoints, and cost no more than direct',
    async (_size, reads, lifetime) => {
      const options = { model, lifetime, files: sources('f', reads * 10, 3000), preambleLength: 40_000 };
      const play = async (client, book) => {
        const steps = readAll('/work/app', options.files);
        for (let turn = 0; turn < 10; turn++) {
          book.cue([...steps.splice(0, reads), answer(`Answer ${turn}.`)]);
          await client.prompt(`Question ${turn}.`);
        }
      };
      const stage = await startStage();
      const book = createPlaybook();
      const direct = await mockApi({ model: book.model });

      await play(stage.client(options), stage.book);
      await play(new ScriptedClient({ ...options, url: direct.url }), book);

      expect(rewritesIn(stage.api.calls()).map((index) => stage.ledger[index])).toEqual(stage.cuts());
      expect(stage.ledger.filter(({ cacheMiss }) => cacheMiss)).toEqual([]);
      expect(stage.api.costUsd()).toBeLessThanOrEqual(direct.costUsd() + 1e-9);
      const { baselineUsd } = await stage.session(stage.ledger[0].sessionId);
      expect(baselineUsd / direct.costUsd()).toBeGreaterThan(0.85);
      expect(baselineUsd / direct.costUsd()).toBeLessThan(1.05);
    },
  );

  test('a restart with changed settings leaves what was sent as it was', async () => {
    const stage = await startStage({ settings: { strategy: 'project', ceiling: 40_000 } });
    const files = sources('f', 12, 4000);
    const client = stage.client({ model, files, tools });
    await stage.turn(client, 'Read and build.', [...readAll('/work/app', files), bash('make build'), answer('Built.')]);
    const { contextTokens } = stage.ledger.at(-1);
    expect(stage.cuts()).not.toEqual([]);

    await stage.configure({
      level: 'careful',
      neverFold: ['Read', 'Bash'],
      ceiling: 500_000,
      checkDisk: true,
      extendCache: false,
    });
    await stage.restart();
    await stage.turn(client, 'Thanks.');

    expect(rewritesIn(stage.api.calls().slice(-2))).toEqual([]);
    expect(stage.ledger.at(-1).usage.cacheRead).toBe(contextTokens);
  });

  test('output compressed before the model began to think stays so, under the same tools and system prompt', async () => {
    const stage = await startStage();
    const client = stage.client({ model, tools });
    await stage.turn(client, 'Build.', [{ calls: bash('make build').calls }, { text: 'Built.' }]);
    await stage.turn(client, 'Think, and build the rest.', [bash('make test'), answer('Built.')]);

    const calls = stage.api.calls();
    const preambles = calls.map(({ body }) => JSON.stringify([body.tools, body.system]));
    expect(new Set(preambles).size).toBe(1);
    expect(rewritesIn(calls)).toEqual([]);
    for (const { body } of [calls[1], calls[3]]) expect(lastOutput(body).length).toBeLessThan(noisyBuild().length / 2);
  });

  test('output that went by while Plateau was off is not compressed afterwards', async () => {
    const stage = await startStage({ settings: { paused: true } });
    const client = stage.client({ model, tools, files: { 'a.txt': 'a' } });
    await stage.turn(client, 'Build.', [bash('make build'), answer('Built.')]);
    await stage.configure({ paused: false });
    await stage.turn(client, 'Look.', [read('a.txt'), answer('Seen.')]);

    expect([rewritesIn(stage.api.calls()), stage.api.refusals()]).toEqual([[], []]);
  });

  test("the real client's requests, markers and all, reach the API compressed", async () => {
    const stage = await startStage();
    const sandbox = createSandbox({ '../bin/tsc': `#!/bin/sh\ncat <<'END'\n${noisyBuild()}\nEND\n` });
    chmodSync(`${sandbox.project}/../bin/tsc`, 0o755);
    stage.book.cue([bash('tsc --noEmit'), bash('true'), answer('Built.')]);

    await runClaude(sandbox, { prompt: 'Build.', baseUrl: stage.url, model });

    const [, built, next] = stage.api.calls();
    expect(lastOutput(built.body).length).toBeLessThan(noisyBuild().length / 2);
    expect(lastOutput(built.body)).toContain('Build finished with 1 warning');
    expect(built.raw.toString().match(/"cache_control"/g).length).toBeGreaterThanOrEqual(3);
    expect(next.usage.cacheRead).toBe(stage.ledger[1].contextTokens);
    expect(stage.ledger[1].compressedByRule).not.toEqual({});
  });
});

test('a side question keeps the cache warm, so the turn after it is not taken for a cold one', async () => {
  const stage = await startStage();
  const files = sources('part', 4, 6000);
  const client = stage.client({ files });
  await stage.turn(client, 'Read them.', readAll('/work/app', files));
  stage.wait(4 * 60_000);
  await client.sideQuestion('How is it going?');
  stage.wait(3 * 60_000);
  await stage.turn(client, 'Go on.');

  const { decision, estimates, usage } = stage.ledger.at(-1);
  expect(decision.reason).not.toBe('cold-cache');
  expect(estimates.direct.cacheRead).toBeGreaterThanOrEqual(usage.cacheRead);
});

test('a cache that expires while the agent is reading gets a checkpoint, which keeps all that it is reading', async () => {
  const stage = await startStage();
  const [earlier, inHand] = [sources('old', 6, 6000), sources('new', 6, 3000)];
  const client = stage.client({ files: { ...earlier, ...inHand } });
  await stage.turn(client, 'Study these.', [...readAll('/work/app', earlier), answer('Studied.')]);
  stage.takeBreakAfter(6);
  await stage.turn(client, 'Review those.', [...readAll('/work/app', inHand), answer('Reviewed.')]);
  expect(stage.ledger.at(-1).decision.reason).toBe('cold-cache');
  const isShown = (name) => fileAsShown(stage.last(), `/work/app/${name}`) !== undefined;
  expect([Object.keys(earlier).some(isShown), Object.keys(inHand).every(isShown)]).toEqual([false, true]);
});
