// What reaches OpenAI when Codex's requests go through Plateau.
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { CLIENTS } from '../../electron/clients/registry.ts';
import { answer, shell } from '../../electron/lab/mock/responses/script.ts';
import { send } from '../support/http.ts';
import { printed, said, startThreads } from './thread.ts';

const CUTS_OFTEN = { strategy: 'project', ceiling: 12_000 };
const idsOfCalls = (input) => input.filter(({ type }) => type === 'custom_tool_call').map(({ call_id }) => call_id);

describe('a checkpoint', () => {
  test.each([false, true])(
    'keeps all but tool output, and the ledger has what the API billed (plan: %s)',
    async (onPlan) => {
      const { api, service, thread, cuts, last } = await startThreads(CUTS_OFTEN);
      const main = thread({ onPlan });
      const notice = said('developer', `<permissions instructions>${'Ask before you push. '.repeat(30)}`);
      const unknown = { type: 'configuration_update', reasoning: { effort: 'high' } };
      await main.work('First', 4);
      main.input.push(notice, unknown);
      await main.work('Second', 1);
      main.input.push(notice);
      await main.work('Third', 6);

      const { input } = last().body;
      expect(cuts().length).toBeGreaterThan(1);
      expect([api.refusals(), api.droppedReasoning(), service.incidents]).toEqual([[], [], []]);
      const isTheUsers = (item) => item.type === unknown.type || (item.role && item.role !== 'assistant');
      const kept = input.filter((item) => isTheUsers(item) && !JSON.stringify(item).includes('<plateau_note>'));
      expect(kept).toMatchObject(main.input.filter(isTheUsers));
      expect(JSON.stringify(input)).not.toContain('First gave');
      expect(last().headers['content-encoding']).toBe(onPlan ? 'zstd' : undefined);
      const { input_tokens, input_tokens_details } = last().usage;
      expect(service.calls.at(-1)).toMatchObject({
        sessionId: main.id,
        project: '/work/app',
        firstPrompt: 'First',
        currency: onPlan ? 'plan' : 'list',
        contextTokens: input_tokens,
        usage: { cacheRead: input_tokens_details.cached_tokens },
      });
    },
  );

  test('saves an output as it was printed, and names its file', async () => {
    const { thread, last } = await startThreads(CUTS_OFTEN);
    await thread({ metadata: { auto_review_enabled: true } }).work('Look', 12);
    const [, path] = /saved in (\S+)/.exec(JSON.stringify(last().body.input));
    expect(readFileSync(path, 'utf8')).toMatch(/^Look gave line 0 at step 0\nLook gave line 1 /);
  });

  test('leaves a compaction item, and all before it, alone', async () => {
    const { api, thread, cuts, last } = await startThreads(CUTS_OFTEN);
    const main = thread();
    await main.work('First', 6);
    const before = main.input.slice();
    main.input.push({ type: 'compaction_trigger' });
    const [summary] = await main.call({});
    expect(last().usage.input_tokens_details.cached_tokens).toBeGreaterThan(last().usage.input_tokens * 0.9);

    const start = [...before.filter(({ type }) => type !== 'reasoning').map(({ id: _id, ...item }) => item), summary];
    const cutsBefore = cuts().length;
    main.input = start.slice();
    await main.work('Second', 8);
    expect(cuts().length).toBeGreaterThan(cutsBefore);
    expect(last().body.input.slice(0, start.length)).toMatchObject(start);
    expect([api.refusals(), api.droppedReasoning()]).toEqual([[], []]);
  });

  test.each(['subagent', 'fork'])('is inherited by a %s', async (kind) => {
    const { api, service, thread, last } = await startThreads({ strategy: 'project' });
    const main = thread();
    await main.work('First', 5);
    const parent = last().body.input;
    const child = thread({ input: main.input.slice(), session: kind === 'subagent' ? main.id : '' });
    await child.work('Count', 0);
    expect(last().body.input.slice(0, parent.length)).toEqual(parent);
    expect(service.calls.at(-1).conversationId).toBe(kind === 'subagent' ? child.id : 'main');
    expect(api.droppedReasoning()).toEqual([]);
  });

  test('that the API refuses is taken back before Codex hears of it', async () => {
    const policy = { strategy: 'off' };
    const { api, service, thread, last } = await startThreads(policy);
    const main = thread();
    await main.work('First', 5);
    policy.strategy = 'project';
    api.inject({ kind: 'status', status: 400 });
    await main.work('Second', 0);
    expect(last().body.input).toMatchObject(main.input.slice(0, last().body.input.length));
    expect(
      api
        .calls()
        .slice(-2)
        .map(({ status }) => status),
    ).toEqual([400, 200]);
    expect(service.incidents.map(({ kind }) => kind)).toEqual(['checkpoint-refused']);
  });

  test('does not stand in the way of a compaction that the API refuses with it', async () => {
    const { api, thread, last } = await startThreads({ strategy: 'project' });
    const main = thread();
    await main.work('First', 5);
    main.input.push({ type: 'compaction_trigger' });
    api.inject({ kind: 'status', status: 400 });
    expect(await main.call({})).toMatchObject([{ type: 'compaction' }]);
    expect(idsOfCalls(last().body.input)).toEqual(idsOfCalls(main.input));
  });

  test('archives what lies past the horizon, but for instructions and parts that it does not know', async () => {
    const { api, thread, last } = await startThreads({ strategy: 'project' });
    const main = thread();
    const file = { type: 'input_file', file_id: 'file-1' };
    const skill = said('user', '<skill>Write tests first.</skill>');
    const round = (index: number) => [
      { ...shell(`./step ${index}`).items[0], call_id: `call_${index}` },
      { type: 'custom_tool_call_output', call_id: `call_${index}`, output: printed(`${index} `.repeat(8000)) },
    ];
    main.input.push(said('user', 'Begin'), ...round(100));
    main.input.push(
      { type: 'message', role: 'user', content: [{ type: 'input_text', text: 'An old wish' }, file] },
      skill,
    );
    for (let index = 101; index < 200; index++) main.input.push(...round(index));
    await main.work('Go on', 0);

    const { input } = last().body;
    expect(input).toEqual(expect.arrayContaining([skill, { type: 'message', role: 'user', content: [file] }]));
    const [, path] = /latest part is in (\S+)/.exec(JSON.stringify(input));
    expect(readFileSync(path, 'utf8')).toContain('The user said\nAn old wish');
    expect(api.refusals()).toEqual([]);
  });

  test('gives back every call once auto-review is on', async () => {
    const { api, thread, last } = await startThreads(CUTS_OFTEN);
    const main = thread();
    await main.work('First', 8);
    expect(idsOfCalls(last().body.input)).not.toContain(idsOfCalls(main.input)[0]);
    main.metadata.auto_review_enabled = true;
    await main.work('Second', 6);
    expect(idsOfCalls(last().body.input)).toEqual(idsOfCalls(main.input));
    expect(JSON.stringify(last().body.input)).not.toContain('First gave');
    expect(api.droppedReasoning()).toEqual([]);
  });
});

test("compressed output stays inside Codex's own wrapping", async () => {
  const { thread, last } = await startThreads({ strategy: 'compress' });
  const main = thread();
  main.input.push(said('user', 'Test it'));
  const passes = Array.from({ length: 80 }, (_, index) => ` ✓ test/part${index}.test.ts (2 tests) 0ms`);
  await main.run(shell('npm test'), printed([...passes, 'Tests  160 passed (160)'].join('\n')));
  await main.call(answer('They pass.'));
  const [header, result] = last().body.input.at(-1).output;
  expect(header).toEqual(printed('')[0]);
  expect(JSON.parse(result.text)).toMatchObject({ exit_code: 0, output: expect.stringContaining('78 more lines') });
});

test('reasoning that the API drops after a checkpoint is an incident', async () => {
  const { api, service, thread } = await startThreads({ strategy: 'project' });
  const main = thread();
  await main.work('First', 4);
  main.input[1] = said('developer', 'You are another agent now.');
  await main.work('Second', 0);
  expect(api.droppedReasoning()).not.toEqual([]);
  expect(service.incidents).toMatchObject([{ kind: 'thinking-refused', sessionId: main.id }]);
});

test.each(['guardian_review', 'thread_title'])('a %s thread goes byte for byte', async (source) => {
  const { service, thread, last } = await startThreads({ strategy: 'constant' });
  const side = thread({ onPlan: true, metadata: { thread_source: source } });
  await side.work('Judge', 4);
  expect(last().raw).toEqual(side.sent);
  expect(new Set(service.calls.map(({ kind }) => kind))).toEqual(new Set(['side']));
});

test('a title counts to the session that was just given a prompt in its folder', async () => {
  const { service, thread } = await startThreads();
  const main = thread();
  await main.work('Fix the build', 0);
  await thread({ metadata: { thread_source: 'thread_title' } }).work('Name this task', 0);
  expect(service.calls.map(({ sessionId }) => sessionId)).toEqual([main.id, main.id]);
});

describe("Codex's port", () => {
  test('declines a WebSocket by itself, and relays any other route below the base URL', async () => {
    const { api, url } = await startThreads();
    const headers = { originator: 'codex_exec', connection: 'Upgrade', upgrade: 'websocket' };
    expect((await send(url, { method: 'GET', path: '/v1/responses', headers, body: '' })).status).toBe(426);
    await send(url, {
      method: 'GET',
      path: '/v1/models?client_version=1',
      headers: { originator: 'codex_exec' },
      body: '',
    });
    expect(api.received.map((each) => each.url)).toEqual(['/base/models?client_version=1']);
  });

  test("and Claude Code's each turn the other's credential away", async () => {
    const { api, service, url } = await startThreads();
    const replies = [
      await send(url, { headers: { 'anthropic-version': '2023-06-01', 'x-api-key': 'dummy' } }),
      await send(service.proxyUrl, {
        path: '/v1/responses',
        headers: { originator: 'codex_exec', authorization: 'Bearer dummy' },
      }),
    ];
    expect(replies.map(({ status }) => status)).toEqual([400, 400]);
    expect(api.received).toEqual([]);
  });

  test("sends a key to the API, and a plan's login to ChatGPT", () => {
    const { upstreamFor } = CLIENTS.codex.provider;
    expect([upstreamFor({}), upstreamFor({ 'chatgpt-account-id': 'a' })]).toEqual([
      'https://api.openai.com/v1',
      'https://chatgpt.com/backend-api/codex',
    ]);
  });
});
