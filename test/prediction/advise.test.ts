import { LISTED } from '../../electron/models/catalog.ts';
import { chmodSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test } from 'vitest';
import { priceOf } from '../../electron/core/cost/prices.ts';
import { initialScale } from '../../electron/models/catalog.ts';
import { effortCostRatio } from '../../electron/core/predictor/effort-steps.ts';
import { throwawayFolder, writeFiles } from '../support/folders.ts';
import { bareEnv, cleanUp, plateau } from '../support/service.ts';
import { pastWork } from '../support/transcripts.ts';

afterEach(cleanUp);

const SETTINGS = '\uFEFF{\r\n\t"model": "claude-opus-4-6"\r\n}';

function userWith(files) {
  const env = bareEnv();
  const settings = join(env.CLAUDE_CONFIG_DIR, 'settings.json');
  writeFiles(env.CLAUDE_CONFIG_DIR, { 'settings.json': SETTINGS, ...files });
  const run = (...args) => plateau(args, { env });
  const report = async (...args) => JSON.parse((await run('advise', '--json', ...args)).stdout);
  return { env, run, report, settings, stored: () => readFileSync(settings, 'utf8') };
}

test('the saving that `model` claims is the same text repriced, by its own tokenizer', async () => {
  const files = pastWork({ model: 'claude-opus-4-6' });
  const usages = Object.values(files).flatMap((text) =>
    text
      .trim()
      .split('\n')
      .flatMap((line) => JSON.parse(line).message.usage ?? []),
  );
  const costOn = (model) => {
    const { input, cacheRead, cacheWrite5m, output } = priceOf(model, LISTED);
    const each = usages.map(
      (usage) =>
        usage.input_tokens * input +
        usage.cache_read_input_tokens * cacheRead +
        usage.cache_creation_input_tokens * cacheWrite5m +
        usage.output_tokens * output,
    );
    return each.reduce((a, b) => a + b) * initialScale(model);
  };
  const { advice, breakdown } = await userWith(files).report();
  const savedShare = expect.closeTo(1 - costOn('claude-opus-5-6') / costOn('claude-opus-4-6'), 4);
  expect(advice).toMatchObject([{ id: 'model', canApply: true, savedShare, assumes: expect.any(String) }]);
  expect(breakdown.parts.reduce((sum, { share }) => sum + share, 0)).toBeCloseTo(1);
});

test.each([
  ['little work', { model: 'claude-opus-4-6', sessions: 2 }, 'too little work'],
  ['nothing amiss', {}, 'Nothing to change'],
])('%s brings no advice', async (_, work, verdict) => {
  expect(await userWith(pastWork(work)).report()).toMatchObject({
    advice: [],
    verdict: expect.stringContaining(verdict),
  });
});

test.each([
  ['advise', '--undo', 'model'],
  ['uninstall', '--yes'],
])('`%s` takes applied advice back, byte for byte', async (...undo) => {
  const { run, report, stored } = userWith(pastWork({ model: 'claude-opus-4-6' }));
  expect((await run('advise', '--apply', 'model', '--yes')).stdout).toContain('(now "claude-opus-4-6")');
  expect(stored()).toBe(SETTINGS.replace('4-6', '5-6'));
  expect(await report()).toMatchObject({ advice: [], applied: [{ id: 'model' }] });
  expect((await run(...undo)).code).toBe(0);
  expect(stored()).toBe(SETTINGS);
});

test.each([
  ['an unknown id', ['--apply', 'free-lunch', '--yes'], 'No advice has that id'],
  ['advice with no ground', ['--apply', 'effort', '--yes'], 'not advised'],
  ['no confirmation', ['--apply', 'model'], '--yes'],
  ['undoing what was not applied', ['--undo', 'model'], 'model'],
])('%s is refused, and changes nothing', async (_, args, message) => {
  const { run, stored } = userWith(pastWork({ model: 'claude-opus-4-6' }));
  const { code, stderr } = await run('advise', ...args);
  expect([code > 0, stderr, stored()]).toEqual([true, expect.stringContaining(message), SETTINGS]);
});

test('empty, damaged and huge transcripts are named, and the others still count', async () => {
  const folder = throwawayFolder({ 'empty.jsonl': '', 'damaged.jsonl': '{"type":"us', 'huge.jsonl': '' });
  truncateSync(join(folder, 'huge.jsonl'), 20 * 2 ** 30);
  const { run, report } = userWith({});
  const { code, stderr } = await run('advise', folder);
  expect([code, stderr]).toEqual([
    1,
    expect.stringMatching(/damaged.jsonl.*huge.jsonl.*limit.*No Claude Code.* session/s),
  ]);
  writeFiles(folder, pastWork());
  expect(await report(folder)).toMatchObject({ sessions: 6 });
});

test('settings that cannot be written, or read, are named and left alone', async () => {
  const { run, stored, settings } = userWith(pastWork({ model: 'claude-opus-4-6' }));
  chmodSync(settings, 0o444);
  const refused = await run('advise', '--apply', 'model', '--yes');
  expect([refused.code, refused.stderr, stored()]).toEqual([1, expect.stringContaining(settings), SETTINGS]);

  chmodSync(settings, 0o644);
  writeFileSync(settings, '{ "model": ');
  expect((await run('advise', '--apply', 'model', '--yes')).stderr).toContain(settings);
  expect(stored()).toBe('{ "model": ');
});

test('raised effort leads to a cap, priced by the published steps, until that cap is set', async () => {
  const { run, report } = userWith({ 'settings.json': '{}', ...pastWork({ fields: { effort: 'xhigh' } }) });
  const { low, high } = effortCostRatio('claude-opus-5-6', 'xhigh', 'medium');
  const savedRange = { low: expect.closeTo(1 - high, 6), high: expect.closeTo(1 - low, 6) };
  expect(await report()).toMatchObject({
    advice: [{ id: 'effort', savedRange }],
    caps: [{ name: 'effort', value: 'medium', savedRange }],
  });
  const [, command] = /`plateau (cap .*?)`/.exec((await run('advise')).stdout);
  expect((await run(...command.split(' '))).code).toBe(0);
  expect((await report()).caps).toEqual([]);
});

test('no cap is advised where it would cost the cache, or could cost more', async () => {
  for (const model of ['claude-opus-4-8', 'claude-sonnet-5-6'])
    expect((await userWith(pastWork({ model, fields: { effort: 'high' } })).report()).caps).toEqual([]);
});
