import { expect, test } from 'vitest';
import { NO_USAGE } from '../../../shared/usage.ts';
import { claudeDialect } from '../../clients/claude/dialect/index.ts';
import { emptyHistory, extendHistory } from '../history/history.ts';
import { DEFAULT_POLICY } from '../../store/default-policy.ts';
import { withoutPause } from '../work.ts';
import { PLAIN_CLIENT } from './client.ts';
import { createContext } from './context.ts';
import { expectedUsageOf } from './draft.ts';
import { runPipeline } from './pipeline.ts';
import { refetchesOf } from './refetches.ts';
import { rowOf, settle } from './settle.ts';
import { createVolatileMemory } from './volatile-memory.ts';

const MINUTE = 60_000;
const CACHE = { lifetime: { ms: 5 * MINUTE, billedAs: 'cacheWrite5m' }, markers: { lookback: 20 } };
const READER = { tool: 'Read', numbered: true, input: (path) => ({ file_path: path }) };
const PRICE = { input: 4, cacheRead: 0.2, cacheWrite5m: 5, cacheWrite1h: 8, output: 20 };

/** A conversation that goes through the pipeline, and whose replies are settled by hand. */
function talk() {
  const policy = {
    ...DEFAULT_POLICY,
    strategy: 'compress',
    prices: { own: { model: PRICE }, listed: {} },
  };
  const context = createContext(PLAIN_CLIENT, { memory: createVolatileMemory(), policyFor: () => policy });
  const messages = [{ role: 'user', content: 'Study the modules.' }];
  let at = 0;

  function draft({ after = 1000, kind = 'turn', preambleKey = '' } = {}) {
    const caller = { at: (at += after), sessionId: 's', conversationId: 'main', model: 'model', login: 'api-key' };
    const content = {
      kind,
      history: extendHistory(emptyHistory(claudeDialect), messages),
      envelope: { preambleKey, preambleTokens: 5000, reader: READER },
      project: () => '/app',
      cache: CACHE,
      compactsAt: () => 167_000,
      bytes: 0,
    };
    return withoutPause(runPipeline({ caller, content }, context));
  }

  /** `bill` turns the usage that the engine expects into the one that the API reports. */
  function send({ bill = (usage) => usage, ...request } = {}) {
    const { draft: sent, conversation } = draft(request);
    const usage = bill(expectedUsageOf(sent, 10));
    const settled = settle(conversation.state, sent, { usage }, refetchesOf(sent, conversation));
    conversation.state = settled.state;
    return { ...settled, usage, decision: sent.decision };
  }

  function read(name, request) {
    const id = `read-${messages.length}`;
    const text = Array.from({ length: 900 }, (_, line) => `${line + 1}\tconst ${name}${line} = ${line};`).join('\n');
    messages.push(
      { role: 'assistant', content: [{ type: 'tool_use', id, name: 'Read', input: { file_path: `/app/${name}.js` } }] },
      { role: 'user', content: [{ type: 'tool_result', tool_use_id: id, content: text }] },
    );
    return send(request);
  }

  send();
  for (const name of ['a', 'b', 'c', 'd', 'e']) read(name);
  return { policy, messages, draft, send, read };
}

const allWritten = ({ cacheRead, cacheWrite5m, output }) => ({
  ...NO_USAGE,
  cacheWrite5m: cacheRead + cacheWrite5m,
  output,
});

test('a call that Plateau left alone is its own baseline, and saves nothing', () => {
  const { figures, state, usage } = talk().read('f');
  expect(figures.estimates).toEqual({ direct: usage, compressed: usage, cached: usage });
  expect(state).toMatchObject({ calls: 7, saved: 0, expiries: 0 });
});

test('settling changes nothing that it is given', () => {
  const { draft, conversation } = talk().draft();
  const before = structuredClone(conversation.state);
  const [first, second] = [1, 2].map(() =>
    settle(conversation.state, draft, { usage: expectedUsageOf(draft, 10) }, []),
  );
  expect(conversation.state).toEqual(before);
  expect(second).toEqual(first);
});

test('a checkpoint on a warm cache is a loss, which each later call pays back', () => {
  const { policy, read } = talk();
  policy.strategy = 'project';
  const [cut, next] = [read('f'), read('g')];
  expect(cut.decision.action).toBe('cut');
  expect(cut.state.saved).toBeLessThan(0);
  expect(next.state.saved).toBeGreaterThan(cut.state.saved);
  expect(next.figures.baselineContextTokens).toBeCloseTo(next.figures.heldTokens, -2);
});

test('a checkpoint on an expired cache saves at once, and the expiry is counted', () => {
  const { policy, messages, send } = talk();
  policy.strategy = 'auto';
  messages.push({ role: 'assistant', content: 'Studied.' }, { role: 'user', content: 'And now?' });
  const { state, decision, figures } = send({ after: 10 * MINUTE });
  expect([decision.reason, state.expiries, figures.estimates.direct.cacheRead]).toEqual(['cold-cache', 1, 0]);
  expect(state.saved).toBeGreaterThan(0);
});

test('a call that only fetches again what was folded has no baseline, and its file then stays in view', () => {
  const { policy, read } = talk();
  policy.strategy = 'project';
  read('f');
  const { figures, state } = read('a');
  expect(figures).toMatchObject({ refetch: true, estimates: { direct: NO_USAGE } });
  expect(state.fetchedAgain.map(([subject]) => subject)).toEqual(['/app/a.js']);
});

test('a history that branches off after a refetch leaves that refetch out of its baseline too', () => {
  const { policy, messages, read } = talk();
  policy.strategy = 'project';
  for (const name of ['f', 'a']) read(name);
  const { baselineContextTokens } = read('g').figures;
  messages.splice(-2);
  expect(read('h').figures.baselineContextTokens).toBeCloseTo(baselineContextTokens, -2);
});

test('a rewrite that nothing explains is a cache miss', () => {
  expect(talk().read('f', { bill: allWritten }).figures.cacheMiss).toBe(true);
});

test('a read after the cache should have expired teaches how long it lasts', () => {
  const { read } = talk();
  const stillRead = (usage) => ({ ...usage, cacheRead: usage.cacheWrite5m - 100, cacheWrite5m: 100 });
  expect(read('f', { after: 8 * MINUTE, bill: stillRead }).state.cache).toEqual({ seenToLastMs: 8 * MINUTE });
  expect(read('g', { after: 7 * MINUTE }).usage.cacheRead).toBeGreaterThan(50_000);
});

test('a side question keeps the cache warm, and is not counted as a call of the conversation', () => {
  const { send, read } = talk();
  expect(send({ kind: 'side-question', after: 4 * MINUTE }).state.calls).toBe(6);
  expect(read('f', { after: 4 * MINUTE }).state.expiries).toBe(0);
});

test('the reported sizes correct the estimates', () => {
  const { read } = talk();
  const larger = (usage) => ({ ...usage, cacheWrite5m: 2 * usage.cacheWrite5m });
  const { reported, estimated } = read('f', { bill: larger }).state.calibration;
  expect(reported / estimated).toBeCloseTo(7 / 6, 1);
});

test('a reply with no usage gives a row that costs and saves nothing', () => {
  const row = rowOf({ sessionId: 's' }, { kind: 'turn' }, { status: 529, usage: null, extraUsage: [] });
  expect(row).toMatchObject({ status: 529, usage: NO_USAGE, estimates: { direct: NO_USAGE }, contextTokens: 0 });
});
