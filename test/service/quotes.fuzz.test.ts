// Every quote is held to the bill of the request that it was for, as the mock's own model of the cache makes it out.
import { LISTED } from '../../electron/models/catalog.ts';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { CLIENTS } from '../../electron/clients/registry.ts';
import { listPrices } from '../../electron/core/cost/cost-model.ts';
import { planCosts } from '../../electron/core/cost/plan.ts';
import { dollarsAt } from '../../electron/core/cost/prices.ts';
import { answer, bash, edit, read } from '../../electron/lab/mock/steps.ts';
import { sessionsApi } from '../../shared/api/sessions.ts';
import { dataApi } from '../../shared/api/settings.ts';
import { describeLeaving, paysForDeletion, wayOfSwitch } from '../../shared/report/leaving.ts';
import { promptTokens } from '../../shared/usage.ts';
import { noisyBuild, readAll, sources } from '../support/chores.ts';
import { fuzzRuns } from '../support/fuzz.ts';
import { plateau } from '../support/service.ts';
import { MODELS, startStage } from '../support/stage.ts';

const MINUTE = 60_000;
const files = sources('f', 14, 9000);
const tools = { Bash: ({ command }) => ({ content: command === 'make build' ? noisyBuild() : 'ok' }) };
const COSTS = { list: listPrices(LISTED), plan: planCosts(CLIENTS.claude.startingWeights, LISTED) };

/** What the newest request cost to send. */
function billed(stage, currency) {
  const { body, usage } = stage.api.calls().at(-1);
  return dollarsAt({ ...usage, output: 0 }, COSTS[currency].priceOf(body.model, promptTokens(usage)));
}

function expectToHold(quoted, bill, context = {}) {
  const about = JSON.stringify({ quoted, bill, ...context });
  expect(Math.abs(quoted - bill), about).toBeLessThanOrEqual(Math.max(0.01, 0.15 * bill));
}

/** Each acts, and gives the quote that the user was shown for it. */
const ACTIONS = {
  'goes on': async (_stage, { nextCall }) => nextCall.cost,
  async 'switches projection off'(stage, session) {
    if (!['auto', 'project', 'constant'].includes(session.inForce.strategy)) return session.nextCall.cost;
    await stage.control().call(sessionsApi.switch, { sessionId: session.id, on: false });
    return session.nextCall[wayOfSwitch(session)].cost;
  },
  async pauses(stage, { nextCall }) {
    await stage.configure({ paused: true });
    return nextCall.off.cost;
  },
  async 'chooses off, and then looks'(stage, { id }) {
    return (await stage.choose(id, 'off')).nextCall.cost;
  },
  async deletes(stage, session) {
    if (!paysForDeletion(session)) return session.nextCall.cost;
    await stage.control().call(dataApi.deleteSession, { sessionId: session.id });
    return session.nextCall.direct.cost;
  },
};

const path = fc.integer({ min: 0, max: 13 }).map((index) => `/work/app/f${index}.js`);
const step = fc.oneof(
  { weight: 4, arbitrary: path.map((each) => read(each)) },
  path.map((each) => edit(each, 'const v1 ', 'let v1 ')),
  fc.constantFrom(bash('make build'), bash('ls')),
);
const pause = fc.constantFrom(0, 0, 2 * MINUTE, 10 * MINUTE, 120 * MINUTE);
const session = fc.record({
  model: fc.constantFrom(...MODELS),
  autoMode: fc.boolean(),
  lifetime: fc.constantFrom('5m', '1h'),
  login: fc.constantFrom('api-key', 'subscription'),
  strategy: fc.constantFrom('auto', 'auto', 'auto', 'project', 'constant', 'compress'),
  prompts: fc.array(fc.record({ steps: fc.array(step, { minLength: 1, maxLength: 8 }), pause }), {
    minLength: 2,
    maxLength: 5,
  }),
  action: fc.constantFrom(...Object.keys(ACTIONS)),
  restarts: fc.boolean(),
});

test.each(await fc.sample(fc.noBias(session), { seed: 21, numRuns: fuzzRuns(24) }))(
  'a user of $strategy on $login $action, and the quote is the bill: %#',
  async ({ prompts, strategy, action, restarts, ...options }) => {
    const stage = await startStage({ window: 1_000_000, settings: { strategy } });
    const client = stage.client({ ...options, files, tools });
    for (const [index, prompt] of prompts.entries()) {
      await stage.turn(client, `Task ${index}.`, [...prompt.steps, answer('Done.')]);
      stage.wait(prompt.pause);
      const isLast = index === prompts.length - 1;
      if (isLast && restarts) await stage.restart();

      const before = await stage.session(client.sessionId);
      const quoted = await ACTIONS[isLast ? action : 'goes on'](stage, before);
      await stage.turn(client, 'And now?');
      const { currency, decision, usage } = stage.ledger.at(-1);
      expect(before.nextCall.currency).toBe(currency);
      expectToHold(quoted, billed(stage, currency), { index, decision, usage });
    }
  },
);

test.each([0, 7, 8, 9, 10, 14])(
  '%d rounds after the first checkpoint, the switch’s price knows whether the uncut history is still within reach',
  async (rounds) => {
    const stage = await startStage();
    const client = stage.client({ files, tools });
    await stage.turn(client, 'Read.', [...readAll('/work/app', files), answer('Read.')]);
    await stage.choose(client.sessionId, 'project');
    await stage.turn(client, 'Look.', [...Array.from({ length: rounds }, (_, n) => bash(`ls ${n}`)), answer('Done.')]);

    const { nextCall } = await stage.choose(client.sessionId, 'compress');
    await stage.turn(client, 'And now?');
    expectToHold(nextCall.cost, billed(stage, 'list'));
  },
);

async function compressedSession(options = {}) {
  const stage = await startStage({ ...options, settings: { strategy: 'compress' } });
  const client = stage.client({ files, tools, login: options.plan ? 'subscription' : 'api-key' });
  await stage.turn(client, 'Build.', [bash('make build'), ...readAll('/work/app', files), answer('Built.')]);
  return { stage, client, session: () => stage.session(client.sessionId) };
}

test('pausing a session that was only compressed names its price, and the loss is not put down to projection', async () => {
  const { stage, client, session } = await compressedSession();
  const before = await session();
  expect(before.restoreUsd).toBe(0);
  expect(describeLeaving([before], 'off')).toEqual([
    expect.stringMatching(/for about \$0\.\d\d, in place of \$0\.0\d/),
  ]);

  await stage.configure({ paused: true });
  await stage.turn(client, 'And now?');
  expectToHold(before.nextCall.off.cost, billed(stage, 'list'));
  const { savedByLayer } = await session();
  expect(savedByLayer.projection).toBe(0);
  expect(savedByLayer.compression).toBeLessThan(-0.1);
});

test.each([['--pause'], ['--default', 'off'], ['--project', '/work/app', 'off']])(
  '`strategy %s` prints the price that the next call then pays',
  async (...args) => {
    const { stage, client } = await compressedSession();
    const { stdout } = await plateau(['strategy', ...args, '--data-dir', stage.dataDir]);
    await stage.turn(client, 'And now?');
    expectToHold(Number(/for about \$([\d.]+\d)/.exec(stdout)[1]), billed(stage, 'list'));
  },
);

test('once the cache has expired, leaving costs no more than staying, and nothing is asked', async () => {
  const { stage, session } = await compressedSession();
  const warm = await session();
  stage.takeBreak();
  const cold = await session();
  expect(warm.nextCall.holdsUntil).toBe(warm.nextCall.cachedUntil);
  expect(cold.nextCall.cost).toBeGreaterThan(10 * warm.nextCall.cost);
  expect(cold.nextCall.off.cost).toBeLessThan(1.15 * cold.nextCall.cost);
});

test('a plan whose limit is full is quoted in the dollars of its extra usage', async () => {
  let fiveHour = 0.5;
  const { stage, client, session } = await compressedSession({ plan: () => ({ fiveHour, week: 0.1 }) });
  expect((await session()).nextCall.currency).toBe('plan');
  fiveHour = 1;
  await stage.turn(client, 'And now?');
  expect((await session()).nextCall.currency).toBe('list');
});

test('a fork from an earlier point finds that point still cached, and is not cut as if its cache were cold', async () => {
  const stage = await startStage();
  const client = stage.client({ files, tools });
  await stage.turn(client, 'Read.', [...readAll('/work/app', files), answer('Read.')]);
  await stage.turn(client, 'And now?');
  const fork = stage.client({ files, tools });
  fork.messages = structuredClone(client.messages);
  await stage.turn(client, 'Something else.', [bash('ls'), answer('Listed.')]);

  await stage.turn(fork, 'Another way?');
  const { decision, usage } = stage.ledger.at(-1);
  expect(decision.reason).not.toBe('cold-cache');
  expect(usage.cacheRead).toBeGreaterThan(0.9 * promptTokens(usage));
});
