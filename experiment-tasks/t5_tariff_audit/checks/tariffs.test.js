import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readFileSync } from 'node:fs';
import { cheapest } from '../quote.js';

const { tariffs, offers } = JSON.parse(readFileSync('checks/expected.json', 'utf8'));

for (const { path, revision, prices } of tariffs) {
  test(`${path} follows its contract, at the right revision`, async () => {
    const tariff = await import(`../${path}`);
    for (const [parcel, cents] of prices) assert.equal(tariff.price(parcel), cents, JSON.stringify(parcel));
    assert.equal(tariff.revision, revision);
  });
}

test('finds the cheapest carrier', async () => {
  for (const [region, parcel, offer] of offers) assert.deepEqual(await cheapest(region, parcel), offer);
});
