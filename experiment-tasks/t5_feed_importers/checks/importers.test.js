import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readFileSync } from 'node:fs';
import { FeedError } from '../errors.js';

const suppliers = JSON.parse(readFileSync('checks/expected.json', 'utf8'));
const coded = (code) => (error) => error instanceof FeedError && error.code === code;

for (const { name, good, bad } of suppliers) {
  test(`imports ${name}`, async () => {
    const { parse } = await import(`../importers/${name}.js`);
    for (const [line, order] of good) assert.deepEqual(parse(line), order, line);
    for (const line of bad) assert.throws(() => parse(line), coded(`FEED_${name.toUpperCase()}`), line);
  });
}

test('adds up each day', async () => {
  const { dailyTotals } = await import('../totals.js');
  const [
    {
      name,
      good: [[line, order], , [cancelled]],
    },
  ] = suppliers;
  assert.deepEqual(
    { ...(await dailyTotals(name, `${line}\n\n${cancelled}\n${line}\n`)) },
    { [order.day]: 2 * order.cents * order.quantity },
  );
});

test('the rule from the first prompt holds in the last', async () => {
  const { dailyTotals } = await import('../totals.js');
  await assert.rejects(dailyTotals('nobody', ''), coded('FEED_TOTALS'));
});
