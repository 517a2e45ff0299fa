import assert from 'node:assert/strict';
import { test } from 'node:test';
import { execFileSync } from 'node:child_process';
import * as report from '../report.js';

const CSV = 'team,amount\r\n"a, b",1.50\r\nc,-20\r\n"a, b",2\r\n';
const MODULES = { csv: ['parseCsv'], money: ['formatCents', 'toCents'], totals: ['totalsBy'], table: ['renderTable'] };

for (const [name, exports] of Object.entries(MODULES)) {
  test(`lib/${name}.js has its exports`, async () => {
    const module = await import(`../lib/${name}.js`);
    assert.deepEqual(Object.keys(module), exports);
    for (const key of exports) assert.equal(report[key], module[key]);
  });
}
test('the report is as before', () => assert.equal(report.buildReport(CSV, 'team'), 'a, b    $3.50\nc     -$20.00'));
test('a bad amount is refused', () => assert.throws(() => report.toCents('1.5'), /Bad amount: 1.5/));
test('the currency is an argument', () =>
  assert.deepEqual(
    [report.formatCents(-5, '€'), report.formatCents(5), report.setCurrency],
    ['-€0.05', '$0.05', undefined],
  ));
test('the command still takes a symbol', () =>
  assert.match(execFileSync(process.execPath, ['cli.js', 'team', '£'], { input: CSV, encoding: 'utf8' }), /£3\.50/));
