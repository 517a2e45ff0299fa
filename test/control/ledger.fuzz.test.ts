import { LISTED } from '../../electron/models/catalog.ts';
import * as fc from 'fast-check';
import { afterEach, expect, it } from 'vitest';
import { priceCall } from '../../electron/core/cost/costs.ts';
import { GROUPINGS, historyApi } from '../../shared/api/history.ts';
import { sessionsApi } from '../../shared/api/sessions.ts';
import { dataApi, pricesApi } from '../../shared/api/settings.ts';
import { fuzzRuns } from '../support/fuzz.ts';
import { aCall, HOUR, startLedger } from '../support/ledger.ts';
import { cleanUp } from '../support/service.ts';

afterEach(cleanUp);

const ofEachKind = (amount) =>
  fc.record({ input: amount, cacheRead: amount, cacheWrite5m: amount, cacheWrite1h: amount, output: amount });
const usage = ofEachKind(fc.integer({ min: 1, max: 200_000 }));
const model = fc.constantFrom('claude-opus-5-6', 'claude-opus-5-6[1m]', 'claude-haiku-5-5', 'local', 'local-20260101');
const sessionId = fc.constantFrom('a', 'b', "c'; --");
const call = fc.record({
  sessionId,
  model,
  usage,
  direct: usage,
  at: fc.nat(72).map((hours) => 1.8e12 + hours * HOUR),
  conversationId: fc.constantFrom('main', 'agent'),
  firstPrompt: fc.string({ unit: 'binary' }),
  extraUsage: fc.array(fc.record({ model, usage }), { maxLength: 1 }),
});
const step = fc.oneof(
  { weight: 8, arbitrary: fc.record({ call }) },
  { weight: 3, arbitrary: fc.record({ pricing: fc.record({ model, price: fc.option(ofEachKind(fc.nat(50))) }) }) },
  { weight: 1, arbitrary: fc.record({ deletion: fc.record({ sessionId }) }) },
);

it("gives, after any calls, prices and deletions, the totals of pricing what is left at today's prices", async () => {
  const agrees = fc.asyncProperty(fc.array(step, { minLength: 10, maxLength: 30 }), async (steps) => {
    await cleanUp();
    const { api, record } = await startLedger();
    const prices = {};
    let calls = [];
    for (const { call, pricing, deletion } of steps) {
      if (call) {
        calls.push(aCall(call));
        record(calls.at(-1));
      } else if (pricing) {
        await api.call(pricesApi.set, pricing);
        if (pricing.price) prices[pricing.model] = pricing.price;
        else delete prices[pricing.model];
      } else {
        await api.call(dataApi.deleteSession, deletion);
        calls = calls.filter((each) => each.sessionId !== deletion.sessionId);
      }
    }
    const costs = calls.map((each) => priceCall(each, { ...LISTED, own: prices }));
    const sum = (rows, field) => rows.reduce((total, row) => total + (row?.[field] ?? 0), 0);
    const reports = [(await api.call(sessionsApi.list, {})).sessions];
    for (const by of GROUPINGS) reports.push((await api.call(historyApi.get, { by })).rows);
    for (const rows of reports) {
      expect(sum(rows, 'calls')).toBe(calls.length);
      expect(sum(rows, 'unpricedCalls')).toBe(costs.filter((each) => each === null).length);
      for (const field of ['costUsd', 'baselineUsd']) expect(sum(rows, field)).toBeCloseTo(sum(costs, field), 8);
    }
  });
  await fc.assert(agrees, { seed: 7528, numRuns: fuzzRuns(12) });
});
