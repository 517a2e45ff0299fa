// A seeded ledger of two plans and a key, read through the pages, `plateau sessions` and `plateau export`.
import type { Locator } from 'playwright-core';
import { expect, test } from 'vitest';
import { dataApi, pricesApi } from '../../shared/api/settings.ts';
import { formatPercent, formatTokens, formatUsd } from '../../shared/format.ts';
import { formatPoints } from '../../shared/plan.ts';
import { fuzzRuns, seededDraws } from '../support/fuzz.ts';
import { aCall, DAY, startLedger, tokens } from '../support/ledger.ts';
import { ON_PLAN, teachLimit } from '../support/plans.ts';
import { plateau } from '../support/service.ts';
import { accessibilityFaults, expectText, startApp } from './harness.ts';

const SIZES = { small: 8, large: 50 };
const INPUT_PRICES = { 'claude-opus-5-6': 4, 'claude-haiku-4-5': 1, 'claude-haiku-4-5-20251001': 1, free: 0 };
const MODELS = [...Object.keys(INPUT_PRICES), 'unpriced'];
const FREE = { input: 0, cacheRead: 0, cacheWrite5m: 0, cacheWrite1h: 0, output: 0 };
const NOON = new Date(2026, 9, 20, 12).getTime();

/** `points` is what the calls come to, worked out apart from the code under test. */
async function seededLedger(seed: number) {
  const draw = seededDraws(seed);
  const pick = (choices) => choices[Math.floor(draw() * choices.length)];
  const usage = () =>
    tokens({ cacheRead: Math.round(3e5 * draw()), cacheWrite1h: Math.round(5e4 * draw()), output: 900 });
  const clock = { now: NOON - 5 * DAY };
  const ledger = await startLedger({ clock: () => clock.now });
  await ledger.api.call(pricesApi.set, { model: 'free', price: FREE });
  let points = 0;
  for (const [account, size] of Object.entries(SIZES)) {
    teachLimit(ledger, clock, account, size);
    await ledger.api.call(dataApi.deleteSession, { sessionId: `teaching ${account}` });
  }
  for (let count = 0; count < 60; count++) {
    const payer = pick(['small', 'large', 'key']);
    const isOnPlan = payer !== 'key' && draw() < 0.85;
    const [sent, direct] = [usage(), usage()];
    const call = aCall({
      ...(payer !== 'key' && { ...ON_PLAN, currency: isOnPlan ? 'plan' : 'list' }),
      sessionId: `${payer}-${pick([1, 2])}`,
      conversationId: pick(['main', 'agent']),
      project: `/code/${pick(['shop', 'blog'])}`,
      at: NOON - pick([0, 1, 2]) * DAY,
      model: pick(MODELS),
      usage: sent,
      estimates: { direct, compressed: usage(), cached: usage(), auto: usage() },
    });
    ledger.record(call, { account: payer === 'key' ? undefined : payer });
    const use = ((INPUT_PRICES[call.model] ?? 0) * (0.011 * sent.cacheRead + 1.25 * sent.cacheWrite1h + 5 * 900)) / 1e6;
    if (isOnPlan) points += (100 * use) / SIZES[payer];
  }
  ledger.stop();
  return { dataDir: ledger.dataDir, points };
}

const unsigned = (text: string) => text.replaceAll('−', '');

/** The figures that a row of an export says a table must show for it. History is in shares of the longest limit. */
function figuresOf(row, span) {
  const figures = [];
  const points = span === 'days' ? [row.longPoints, row.longSavedPoints] : [row.points, row.savedPoints];
  const change = (share) => formatPercent(share).replace(/^0%/, 'the same');
  if (row.points > 0) figures.push(...points.map(formatPoints), change(row.planSavedShare));
  if (row.billedUsd > 0)
    figures.push(formatUsd(row.billedUsd), formatUsd(row.billedSavedUsd), change(row.billedSavedShare));
  if (row.unpricedCalls > 0) figures.push('unpriced');
  return figures.map(unsigned);
}

const lacking = (text: string, row, span = 'session') =>
  figuresOf(row, span).filter((figure) => !unsigned(text).includes(figure));
const sumOf = (rows, column) => rows.reduce((sum, row) => sum + (row[column] ?? 0), 0);
const valuesIn = (card: Locator) => card.locator('dd').allTextContents();

test.each(Array.from({ length: fuzzRuns(1) }, (_, seed) => seed))(
  'the page, the command and the export agree in every figure, for seed %d',
  async (seed) => {
    const { dataDir, points } = await seededLedger(seed);
    const app = await startApp({ dataDir, clock: () => NOON });
    const cli = async (...args) => (await plateau([...args, '--data-dir', dataDir])).stdout;
    const exported = async (by) => JSON.parse(await (await app.api.download({ by, format: 'json' })).blob.text());
    const calls = JSON.parse(await cli('export', '--by', 'call', '--json'));
    const total = (column) => sumOf(calls, column);
    expect(total('points')).toBeCloseTo(points, 5);
    expect(total('billedUsd') + total('planListUsd')).toBeCloseTo(total('costUsd'), 5);

    const page = await app.open('/history');
    for (const [by, label] of Object.entries({ day: 'Day', project: 'Project', model: 'Model' })) {
      const rows = await exported(by);
      const summable = Object.keys(rows[0]).filter(
        (name) => /(Usd|Use|oints|Tokens|[dn]Calls)$/.test(name) && name in calls[0],
      );
      for (const column of summable) expect(sumOf(rows, column), `${column} by ${by}`).toBeCloseTo(total(column), 5);

      await page.getByRole('radio', { name: label }).check();
      const lines = page.getByRole('table', { name: `History by ${by}` }).locator('tbody tr');
      await expect.poll(() => lines.count()).toBe(rows.length);
      for (const [place, row] of (by === 'day' ? rows.toReversed() : rows).entries()) {
        const cells = await lines.nth(place).locator('td, th').allTextContents();
        expect(cells.slice(1, 3)).toEqual([formatTokens(row.savedTokens), String(row.calls)]);
        expect(lacking(cells.join(' '), row, 'days'), `${row[by]}`).toEqual([]);
      }
    }

    const baselinePoints = (row) => row.points + row.savedPoints;
    const savedShare = formatPercent(Math.abs(total('savedPoints') / (total('points') + total('savedPoints'))));
    const main = page.getByRole('main');
    const headline = [
      `${formatPoints(total('longPoints'))}${total('planCalls')} calls, ${total('planUnpricedCalls')} unpriced`,
      `${formatUsd(total('billedUsd'))}${total('billedCalls')} calls, ${total('billedUnpricedCalls')} unpriced`,
      `${formatPoints(total('longSavedPoints'))}of the weekly limit`,
      ...(savedShare === '0%' ? [] : [`About ${savedShare}`]),
      ...['planListUsd', 'billedBaselineUsd', 'billedWouldSaveUsd'].map((column) => unsigned(formatUsd(total(column)))),
    ];
    for (const figure of headline) await expectText(main).toContain(figure);
    const card = (text) => page.locator('.card').filter({ hasText: text });
    const [parts, layers] = [
      ['Reads', 'Writes', 'Output'],
      ['SavedByProjection', 'SavedByCompression', 'SavedByLifetime'],
    ];
    const shares = (names, wholeOf) => {
      const weighed = (shareOf) => calls.reduce((sum, row) => sum + wholeOf(row) * shareOf(row), 0);
      return names.map((name) => formatPercent(weighed((row) => row[`plan${name}Share`]) / weighed(() => 1)));
    };
    expect(await valuesIn(card('Where the plan went'))).toEqual(shares(parts, (row) => row.points));
    expect(await valuesIn(card('Of the plan use without Plateau'))).toEqual(shares(layers, baselinePoints));
    expect(await valuesIn(card('Billed calls').filter({ has: page.locator('.breakdown') }))).toEqual(
      [...parts, ...layers].map((name) => formatUsd(total(`billed${name}Usd`))),
    );
    expect(await main.textContent()).not.toMatch(/NaN|Infinity|\bpoints/);
    expect(await accessibilityFaults(page)).toEqual([]);

    const [sessions, table] = [await exported('session'), await cli('sessions')];
    const listed = JSON.parse(await cli('sessions', '--json'));
    for (const row of sessions) {
      const line = table
        .split('\n')
        .find((each) => each.startsWith(row.session) || each.startsWith(`${row.session.slice(0, 8)} `));
      expect(lacking(line, row), row.session).toEqual([]);
      expect(listed.find(({ id }) => id === row.session)).toMatchObject({
        client: row.client,
        savedShare: expect.closeTo(row.savedShare, 8),
        list: { costUsd: expect.closeTo(row.billedUsd ?? 0, 8) },
      });
    }
    expect(table).toContain(formatPoints(total('savedPoints')));
    expect(table).toContain(`the plan's calls would be ${formatUsd(total('planListUsd'))}`);
    expect(table).toContain(`billed: ${formatUsd(total('billedUsd'))}`);
    expect(table).not.toContain(formatUsd(total('costUsd')));
  },
);
