// The same transcripts, through `analyze`, `advise` and the ledger.
import { afterEach, expect, test } from 'vitest';
import { analyze } from '../../electron/analysis/analyze.ts';
import { readMethods } from '../../electron/analysis/use/method.ts';
import { readUse } from '../../electron/analysis/use/transcript-use.ts';
import { adviceApi } from '../../shared/api/advice.ts';
import { historyApi } from '../../shared/api/history.ts';
import { overviewApi } from '../../shared/api/overview.ts';
import { predictionApi } from '../../shared/api/prediction.ts';
import { pricesApi, settingsApi } from '../../shared/api/settings.ts';
import { writeFiles } from '../support/folders.ts';
import { seededDraws } from '../support/fuzz.ts';
import { startLedger } from '../support/ledger.ts';
import { bareEnv, cleanUp, plateau } from '../support/service.ts';
import { pastWork, TranscriptWriter } from '../support/transcripts.ts';

afterEach(cleanUp);

/** Main threads and subagents on several models, with pauses, a web search and an advisor. */
function variedWork(seed: number) {
  const draw = seededDraws(seed);
  const models = ['claude-opus-5-6', 'claude-haiku-5-5', 'claude-sonnet-4-6', 'no-price'];
  const files = Array.from({ length: 8 }, (_, index) => {
    const fields = index % 2 ? { isSidechain: true, agentId: `a${index}` } : {};
    const writer = new TranscriptWriter({
      sessionId: `s${index >> 1}`,
      model: models[(index % 3) + Number(index === 2)],
      fields,
    });
    for (let prompt = 0; prompt < 3; prompt++) {
      writer.prompt(`Task ${prompt}`, 2 + Math.floor(3 * draw()), 1500 * draw());
      if (draw() < 0.7) writer.pause();
    }
    const { usage } = writer.records.at(-1).message;
    const advisor = { type: 'advisor_message', model: 'claude-fable-5-2', input_tokens: 9000, output_tokens: 70 };
    Object.assign(usage, {
      server_tool_use: { web_search_requests: 2 },
      iterations: [{ type: 'message', ...usage }, advisor],
    });
    return [`projects/shop/${index}.jsonl`, writer.text()];
  });
  return Object.fromEntries(files);
}

async function userWith(files) {
  const env = bareEnv();
  writeFiles(env.CLAUDE_CONFIG_DIR, files);
  const ledger = await startLedger({ env });
  const analysisIn = async (currency, strategies = []) => {
    const method = ledger.store.read((db) => readMethods(db, strategies, () => currency));
    return (await analyze([`${env.CLAUDE_CONFIG_DIR}/projects`], method)).analysis;
  };
  return { ...ledger, env, analysisIn };
}

test.each(['list', 'plan'])(
  'an analysis, the advice and the ledger agree on the same work, in %s',
  async (currency) => {
    const files = variedWork(1);
    const { api, add, env, analysisIn } = await userWith(files);
    await api.call(settingsApi.update, { currency });
    const { total } = await analysisIn(currency);
    const { cost, spending, subagents } = total.amounts;

    const { breakdown, calls } = await api.call(adviceApi.report, { project: null });
    const partsOf = (isWanted) => cost * breakdown.parts.filter(isWanted).reduce((sum, { share }) => sum + share, 0);
    expect(calls).toBe(total.calls);
    expect(breakdown.parts.reduce((sum, part) => sum + part.cost, 0)).toBeCloseTo(cost, 9);
    expect(partsOf(({ id }) => id === 'subagent-misses')).toBeGreaterThan(0.05 * cost);
    expect(partsOf(({ label }) => label.startsWith('Cache '))).toBeCloseTo(spending.rewrites, 9);
    expect(partsOf(({ id }) => id.startsWith('subagent'))).toBeCloseTo(subagents, 9);

    for (const name of Object.keys(files)) {
      const [{ sessionId, calls: rows }] = (await readUse(`${env.CLAUDE_CONFIG_DIR}/${name}`)).conversations;
      add(...rows.map((row) => ({ ...row, sessionId, currency })));
    }
    const { totals } = await api.call(historyApi.get, { by: 'day' });
    expect(totals).toMatchObject({ calls: total.calls, unpricedCalls: total.unpricedCalls, usage: total.tokens });
    expect(total.unpricedCalls).toBeGreaterThan(0);
    expect(totals.split.writes).toBeCloseTo(total.spending.writes + total.spending.rewrites, 9);
    expect(currency === 'plan' ? totals.plan.use : totals.list.costUsd).toBeCloseTo(cost, 9);
  },
);

test('the summary after a compaction is new input, however cold the cache', async () => {
  const writer = new TranscriptWriter().prompt('Go', 3).pause().add({ type: 'system', subtype: 'compact_boundary' });
  const { analysisIn } = await userWith({ 'projects/shop/a.jsonl': writer.prompt('Go on', 2).text() });
  expect((await analysisIn('list')).total.spending.rewrites).toBe(0);
});

test('the trial being on changes no estimate', async () => {
  const writer = new TranscriptWriter();
  for (let prompt = 0; prompt < 8; prompt++) writer.prompt(`Survey ${prompt}`, 8, 400).pause();
  const { api, analysisIn } = await userWith({ 'projects/shop/a.jsonl': writer.text() });
  const { total } = await analysisIn('list', ['auto']);
  await api.call(settingsApi.update, { trial: true });
  expect(total.savedUsd.auto).toBeGreaterThan(0);
  expect((await analysisIn('list', ['auto'])).total).toEqual(total);
});

test('before the first call the login says what pays, and after it the call does', async () => {
  const { api, add, env, dataDir } = await userWith({
    ...pastWork({ sessions: 1 }),
    '.claude.json': '{"oauthAccount":{}}',
  });
  const run = async (...args) =>
    JSON.parse((await plateau([...args, '--json', '--data-dir', dataDir], { env })).stdout);
  expect((await run('analyze', '--strategies', 'compress')).currency).toBe('plan');
  expect((await run('advise')).currency).toBe('plan');
  expect((await api.call(overviewApi.get)).currency).toBe('plan');
  add({});
  expect((await api.call(overviewApi.get)).currency).toBe('list');
});

test('advice does not say that work on a plan was billed', async () => {
  const { api, add } = await userWith({});
  add({ sessionId: 'on-plan', currency: 'plan' }, {});
  expect((await api.call(adviceApi.report, { project: null })).basis).toContain('$2.00, had all been on an API key');
});

test.each(['list', 'plan'])('prices of zero give figures of zero, in %s', async (currency) => {
  const { api, add, analysisIn } = await userWith(pastWork({ sessions: 4 }));
  await api.call(settingsApi.update, { currency });
  const price = { input: 0, cacheRead: 0, cacheWrite5m: 0, cacheWrite1h: 0, output: 0 };
  for (const { model } of (await api.call(pricesApi.list)).models) await api.call(pricesApi.set, { model, price });
  add({ currency });
  const analysis = await analysisIn(currency, ['auto']);
  const reports = [
    await api.call(adviceApi.report, { project: null }),
    await api.call(predictionApi.predict, { text: 'Fix the cart' }),
    await api.call(overviewApi.get),
    analysis,
  ];
  const text = JSON.stringify(reports, (_, value) => (typeof value === 'number' ? String(value) : value));
  expect(text.match(/.{60}(NaN|Infinity)/g)).toBeNull();
  expect(analysis.total).toMatchObject({ costUsd: 0, unpricedCalls: 0 });
});
