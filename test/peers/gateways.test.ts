// Clients and gateways that bend the rules must cost neither the checkpoint nor the session.
import { expect, test } from 'vitest';
import { answer } from '../../electron/lab/mock/steps.ts';
import { readAll, sources } from '../support/chores.ts';
import { bareUpstream } from '../support/http.ts';
import { rewritesIn } from '../support/shown.ts';
import { startStage } from '../support/stage.ts';

const files = sources('module', 10, 8000);

async function readModules(stage, options = {}) {
  const client = stage.client({ files, ...options });
  await stage.turn(client, 'Read the modules.', [...readAll('/work/app', files), answer('Read.')]);
  return client;
}

/** Changes each request on its way from the client to Plateau. */
async function through(stage, change) {
  const relay = await bareUpstream(async (response, { url, headers }, raw) => {
    delete headers['content-length'];
    const body = JSON.parse(raw.toString());
    change(body);
    const reply = await fetch(stage.url + url, { method: 'POST', headers, body: JSON.stringify(body) });
    response.writeHead(reply.status, { 'content-type': reply.headers.get('content-type') }).end(await reply.text());
  });
  return relay.url;
}

async function comeBack(stage, client, prompts = 4) {
  stage.takeBreak();
  for (let prompt = 0; prompt < prompts; prompt++) await stage.turn(client, `Question ${prompt}`);
}

test('a billing line that changes on every request brings the same decisions and sizes as a fixed one', async () => {
  const ledgers = [];
  for (const step of [0, 1]) {
    const stage = await startStage();
    let nonce = 10_000;
    const url = await through(stage, ({ system }) => (system[0].text += ` cch=${(nonce += step)};`));
    await comeBack(stage, await readModules(stage, { url }));
    ledgers.push(
      stage.ledger.map(({ decision, cacheMiss, usage }) => [decision.reason, cacheMiss, usage.cacheRead > 0]),
    );
  }
  expect(ledgers[1]).toEqual(ledgers[0]);
});

test('a checkpoint holds when the client drops the reminder that ended its last request', async () => {
  const stage = await startStage();
  const reminder = { role: 'system', content: [{ type: 'text', text: 'Keep your answers short.' }] };
  const url = await through(stage, ({ messages }) => messages.at(-1).role === 'user' && messages.push(reminder));
  const client = stage.client({ url, files, fields: { thinking: undefined } });
  const unthinking = readAll('/work/app', files).map(({ calls }) => ({ calls }));
  await stage.turn(client, 'Read the modules.', unthinking);
  await comeBack(stage, client);
  expect(stage.cuts()).toHaveLength(1);
  expect(stage.ledger.at(-1).contextTokens).toBeLessThan(stage.ledger.at(-1).heldTokens / 2);
});

test('a conversation whose checkpoints keep getting lost stops making them, and says so', async () => {
  const stage = await startStage({ settings: { strategy: 'project' } });
  const client = stage.client({ files });
  await stage.turn(
    client,
    'Read.',
    readAll('/work/app', files).map(({ calls }) => ({ calls })),
  );
  await stage.choose(client.sessionId, 'auto');
  const early = client.messages.find(({ content }) => content[0]?.type === 'tool_result').content[0];
  for (let prompt = 0; prompt < 8; prompt++) {
    early.content += '.';
    await comeBack(stage, client, 1);
  }
  expect(stage.incidents).toMatchObject([{ kind: 'checkpoint-lost' }]);
  expect(stage.ledger.at(-1).decision.action).not.toBe('cut');
});

test.each([
  [502, true],
  [529, false],
  [429, false],
])('after three answers of %d to a checkpoint, trying the previous form is %s', async (status, fallsBack) => {
  const stage = await startStage();
  const client = await readModules(stage);
  stage.takeBreak();
  stage.api.inject(...Array.from({ length: 3 }, () => ({ kind: 'status', status })));
  client.type('Go on.');
  const from = stage.api.calls().length - 1;
  for (
    let tries = 0;
    tries < 4 &&
    (await client.step().then(
      () => false,
      () => true,
    ));
    tries++
  );

  const [before, ...tried] = stage.api.calls().slice(from);
  expect(tried.map((call) => call.status)).toEqual([status, status, status, 200]);
  expect(rewritesIn([before, tried.at(-1)])).toEqual(fallsBack ? [] : [1]);
  expect(stage.incidents.some(({ kind }) => kind === 'checkpoint-refused')).toBe(fallsBack);
});

test('a request that was too long is not sent again unchanged', async () => {
  const stage = await startStage();
  const client = await readModules(stage);
  stage.takeBreak();
  const from = stage.api.calls().length;
  stage.api.inject({ kind: 'status', status: 400, message: 'prompt is too long: 250000 tokens > 200000 maximum' });
  await stage.turn(client, 'Go on.').catch(() => {});
  const bodies = stage.api
    .calls()
    .slice(from)
    .map(({ raw }) => raw.toString());
  expect(new Set(bodies).size).toBe(bodies.length);
});

test('a model that is not in the table has the window that the API has shown', async () => {
  const stage = await startStage({ window: 1_000_000, settings: { strategy: 'observe' } });
  const large = sources('large', 12, 20_000);
  const client = stage.client({ model: 'claude-comet-7', files: large });
  await stage.turn(client, 'Read.', readAll('/work/app', large));
  expect(stage.ledger.at(-1).contextTokens).toBeGreaterThan(200_000);
  await stage.restart();
  for (const strategy of ['project', 'off']) {
    await stage.choose(client.sessionId, strategy);
    await stage.turn(client, 'Go on.');
  }
  expect(stage.ledger.slice(-2)).toMatchObject([
    { decision: { action: 'cut' }, baselineCompacted: false },
    { decision: { action: 'restore' } },
  ]);
});
