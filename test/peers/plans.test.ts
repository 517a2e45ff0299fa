// A plan's limits weigh tokens differently from list prices, and Plateau decides and reports by whichever pays.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { answer } from '../../electron/lab/mock/steps.ts';
import { overviewApi } from '../../shared/api/overview.ts';
import { planApi } from '../../shared/api/plan.ts';
import { readAll, sources } from '../support/chores.ts';
import { plateau } from '../support/service.ts';
import { startStage } from '../support/stage.ts';

const ACCOUNT = '7f0c1d52-aaaa-4bbb-8ccc-000000000001';
const METERS = () => ({ fiveHour: 0.3, week: 0.1 });

async function work(stage, options, prompts = 5) {
  const files = sources('module', 12, 20_000);
  const client = stage.client({ files, autoMode: true, lifetime: '1h', ...options });
  await stage.turn(client, 'Read the modules.', [...readAll('/work/app', files), answer('Read.')]);
  for (let prompt = 0; prompt < prompts && stage.cuts().length === 0; prompt++)
    await stage.turn(client, `Question ${prompt}`);
  return client;
}

test.each([
  ['api-key', 'auto', 'list'],
  ['subscription', 'auto', 'plan'],
  ['subscription', 'list', 'list'],
  ['api-key', 'plan', 'plan'],
])('a %s, with the currency set to %s, pays and decides in %s', async (login, currency, paid) => {
  const stage = await startStage({ settings: { currency } });
  const client = await work(stage, { login });
  expect(stage.ledger.at(-1).currency).toBe(paid);
  expect(stage.ledger.at(-1).decision.detail.includes('plan')).toBe(paid === 'plan');

  stage.takeBreak();
  await stage.turn(client, 'Back again.');
  expect(stage.ledger.at(-1).contextTokens).toBeLessThan(50_000);
  expect((await stage.session(client.sessionId)).savedShare).toBeGreaterThan(0.1);
});

test("a gateway's own token is no plan, unless its replies carry the meters", async () => {
  const stage = await startStage();
  await stage.turn(stage.client({ headers: { authorization: 'Bearer gateway-token' } }), 'Hello.');
  expect(stage.ledger.at(-1).currency).toBe('list');
});

test('reports lead with the limit, keep list dollars, and never add the two logins together', async () => {
  const stage = await startStage({ plan: METERS });
  const fields = { metadata: { user_id: JSON.stringify({ account_uuid: ACCOUNT }) } };
  const client = await work(stage, { login: 'subscription', fields });
  stage.takeBreak();
  const cli = async (...args) => (await plateau([...args, '--data-dir', stage.dataDir])).stdout;
  const { nextCall } = await stage.session(client.sessionId);
  await stage.turn(client, 'Back again.');

  const [session] = JSON.parse(await cli('sessions', '--json'));
  expect(session).toMatchObject({ currency: 'plan', costUsd: expect.closeTo(stage.api.costUsd(), 6) });
  expect(session.savedShare).not.toBeCloseTo(session.savedUsd / session.baselineUsd, 3);
  expect(nextCall.cost).toBeLessThan(nextCall.baselineCost / 2);
  expect(await cli('sessions')).toMatch(/AGAINST DIRECT.*\d+% less.*\d+% of plan use/s);
  const { models, currency } = JSON.parse(await cli('predict', '--json', '--context-tokens', '200000', 'Fix the cart'));
  expect([currency, models.every(({ planUse, baselineUsd }) => planUse.p50 < baselineUsd.p50)]).toEqual(['plan', true]);
  expect(await cli('predict', 'Fix the cart')).toMatch(/USE AGAINST /);
  expect(await cli('statusline')).toMatch(/^Plateau: saved \d+% of plan use.* held .*5-hour 30%/);
  expect(await stage.control().call(planApi.users, { meter: 'weekly' })).toMatchObject([{ share: 1 }]);
  const { today } = await stage.control().call(overviewApi.get);
  expect(today.list.costUsd).toBe(0);

  const stored = readdirSync(stage.dataDir).filter((name) => name.startsWith('plateau.db'));
  expect(stored.filter((name) => readFileSync(join(stage.dataDir, name)).includes(ACCOUNT))).toEqual([]);
});

test('the weights can be set, and reset', async () => {
  const stage = await startStage({ settings: { planWeights: { read: 0.1, output: 5 } } });
  await work(stage, { login: 'subscription' }, 110);
  expect(stage.cuts()).not.toEqual([]);
  await stage.control().call(planApi.reset);
  expect((await stage.control().call(planApi.estimate)).weights.read).toBe(0.011);
});
