// Whatever Plateau does not mean to change must arrive as the client wrote it, in a request that is still valid.
import { expect, test } from 'vitest';
import { answer, call, read } from '../../electron/lab/mock/steps.ts';
import { STRATEGIES } from '../../shared/strategies.ts';
import { noisyBuild, readAll, sources } from '../support/chores.ts';
import { blocksIn, extendsRequest, placesOf, rewritesIn } from '../support/shown.ts';
import { startStage } from '../support/stage.ts';

const filler = sources('filler', 12, 4000);
const busywork = () => [...readAll('/work/app', filler), answer('Read them.')];
const settings = { strategy: 'project', ceiling: 35_000 } as const;

test('server tools, images, system messages, tool changes and unknown blocks stay valid through every checkpoint', async () => {
  const stage = await startStage({ settings: { strategy: 'constant' } });
  const image = { type: 'image', source: { type: 'base64', media_type: 'image/png', data: 'iVBORw0KGgo=' } };
  const reference = { type: 'tool_reference', tool_name: 'Late' };
  const addition = { type: 'tool_addition', tool: { type: 'tool_reference', name: 'Late' } };
  const unknown = { type: 'hologram', payload: { depth: 3 } };
  const found = { type: 'web_search_tool_result', tool_use_id: 'srvtoolu_1', content: [{ encrypted_content: 'AAEC' }] };
  const tools = {
    Screenshot: () => ({ content: [image] }),
    ToolSearch: () => ({ content: [reference] }),
    Late: () => ({ content: '' }),
  };
  const client = stage.client({ files: filler, tools });
  const search = {
    blocks: [{ type: 'server_tool_use', id: 'srvtoolu_1', name: 'web_search', input: { query: 'x' } }, found],
  };

  await stage.turn(client, 'Search.', [
    { ...search, ...call('Screenshot', {}) },
    call('ToolSearch', { query: 'Late' }),
    call('Late', {}),
  ]);
  client.type([unknown, { type: 'text', text: 'Now read.' }]);
  client.messages.push({
    role: 'system',
    content: [addition, { type: 'text', text: 'A NEW RULE' }],
    output_config: { effort: 'low' },
  });
  stage.book.cue(busywork(), client.sessionId);
  await client.finishTurn();

  expect([stage.api.refusals(), stage.incidents]).toEqual([[], []]);
  expect(stage.cuts().length).toBeGreaterThan(5);
  const blocks = blocksIn(stage.last());
  expect(blocks).toEqual(expect.arrayContaining([unknown, addition]));
  expect(blocks.flatMap(({ content }) => content)).toContainEqual(reference);
  expect(placesOf(stage.last(), 'A NEW RULE')).toEqual(['system']);
  expect(stage.last().messages.findLast(({ output_config }) => output_config).output_config).toEqual({ effort: 'low' });
  for (const block of stage.api.calls().flatMap(({ body }) => blocksIn(body))) {
    if (block.type === found.type) expect(block).toEqual(found);
  }
});

test('a result that arrives many calls after its tool was left running still has its call', async () => {
  const stage = await startStage({ settings: { strategy: 'constant' } });
  const client = stage.client({ files: filler, tools: { Slow: () => ({ content: 'Started.', status: 'running' }) } });
  await stage.turn(client, 'Start it.', [{ calls: [{ id: 'toolu_slow', name: 'Slow', input: {} }] }, ...busywork()]);

  await stage.turn(client, [{ type: 'tool_result', tool_use_id: 'toolu_slow', content: 'Finished.' }], busywork());

  expect([stage.api.refusals(), stage.incidents]).toEqual([[], []]);
});

test.each(STRATEGIES)(
  'under %s, the model, its effort, the betas and unknown fields are never changed',
  async (strategy) => {
    const stage = await startStage({ settings: { ...settings, strategy } });
    const headers = { 'anthropic-beta': 'context-1m-2025-08-07,effort-2025-11-24' };
    const fields = {
      output_config: { effort: 'high' },
      safeguards: [{ type: 'dangerous_tool_use' }],
      novelty: [1, null],
    };
    await stage.turn(stage.client({ files: filler, headers, fields }), 'A trivial task.', busywork());

    for (const received of stage.api.calls()) {
      expect(received).toMatchObject({ status: 200, headers, body: { model: 'claude-opus-5-6', ...fields } });
    }
  },
);

test('titles, safety classifiers and threads reach the API byte for byte, and the API is what answers them', async () => {
  const stage = await startStage({ settings: { strategy: 'constant' } });
  const client = stage.client({ files: filler });
  await stage.turn(client, 'Read.', busywork());
  const asking = (text) => [{ role: 'user', content: text }];
  const bodies = [
    {
      model: 'claude-opus-5-6',
      tools: [],
      messages: asking('Read.'),
      output_config: { format: { type: 'json_schema' } },
    },
    { model: 'claude-sonnet-5', max_tokens: 64, messages: asking(`<transcript>${noisyBuild()}</transcript>`) },
    { ...client.body(asking(noisyBuild())), stream: false, thread: { type: 'continue' } },
  ].map((body) => JSON.stringify(body, null, 1));

  for (const body of bodies) {
    const reply = JSON.parse(await client.post('/v1/messages', body));
    expect(stage.api.calls().at(-1).raw.toString()).toBe(body);
    expect(reply.content).toEqual(stage.api.calls().at(-1).content);
    expect(stage.ledger.at(-1).kind).toBe('side');
  }
  stage.api.inject({ kind: 'status', status: 529 });
  await expect(client.post('/v1/messages', bodies[1])).rejects.toMatchObject({ status: 529 });
});

test('a side question and a token count reuse the checkpoint, make none, and leave the main thread as it was', async () => {
  const stage = await startStage({ settings });
  const client = stage.client({ files: filler });
  await stage.turn(client, 'Read.', busywork());
  const [before, cuts] = [stage.api.calls().at(-1), stage.cuts()];

  await client.sideQuestion('What is left?');
  expect(extendsRequest(before.body, stage.last())).toBe(true);
  client.type('Go on.');
  expect(await client.countTokens()).toBeLessThan(stage.ledger.at(-1).contextTokens + 100);
  expect(stage.cuts()).toEqual(cuts);
  stage.book.cue([read('none.txt')], client.sessionId);
  await client.step();

  expect(rewritesIn([before, stage.api.calls().at(-1)])).toEqual([]);
  expect(placesOf(stage.last(), 'What is left?')).toEqual([]);
  expect(stage.api.refusals()).toEqual([]);
});

test.each([
  ['an overloaded API', { kind: 'status', status: 529 }],
  ['a broken stream', { kind: 'reset', afterEvents: 6 }],
])('a call that is retried after %s is sent the same both times, at a checkpoint or not', async (_cause, fault) => {
  const stage = await startStage({ settings });
  const client = stage.client({ files: filler });
  stage.book.cue(Object.keys(filler).flatMap((name) => [{ ...read(name), fault }, read(name)]));
  client.type('Read.');

  for (const _file of Object.keys(filler)) {
    await expect(client.step()).rejects.toThrow();
    await client.step();
    const [failed, retried] = stage.api.calls().slice(-2);
    expect(rewritesIn([failed, retried, failed])).toEqual([]);
  }
  expect(stage.cuts()).not.toEqual([]);
  expect(stage.api.refusals()).toEqual([]);
});
