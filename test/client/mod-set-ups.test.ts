// The mod beside workflows, other mods and upgrades, in the real client.
import { setTimeout as sleep } from 'node:timers/promises';
import { readAll, sources } from '../support/chores.ts';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { dataPaths } from '../../electron/install/data-folder.ts';
import { answer, call } from '../../electron/lab/mock/steps.ts';
import { throwawayFolder, writeFiles } from '../support/folders.ts';
import { connected, PROMPT, sizeOf } from '../support/mod.ts';
import { textIn } from '../support/shown.ts';

const trimmer = () =>
  throwawayFolder({
    '.claude-plugin/plugin.json': '{"name":"trimmer"}',
    'hooks/hooks.json': '{"modules":["./index.js"]}',
    'hooks/index.js':
      "export function register(on) { on('session.compact', ($, e) => ({ messages: e.messages.slice(0, 1) })); }",
  });

async function afterWork(mod, options = {}) {
  mod.book.cue(mod.work);
  const client = mod.headless(options);
  await client.ask(PROMPT);
  return client;
}

test("the calls of a workflow's agents are counted", async () => {
  const mod = await connected();
  const script =
    "export const meta = { name: 'audit', description: 'Audit' }\nreturn await parallel([1, 2].map((n) => () => agent('Study part ' + n)))";
  mod.book.cue([call('Workflow', { script }), answer('It is running.')]);
  const client = mod.headless({ args: ['--allowedTools', 'Workflow', '--permission-mode', 'default'] });

  await client.ask('Use a workflow.');
  await client.close();

  expect(new Set(mod.ledger.map(({ conversationId }) => conversationId)).size).toBe(3);
  expect((await mod.session(client.sessionId)).costUsd).toBeCloseTo(mod.api.costUsd(), 6);
});

test('a reload of the mod, as after an upgrade, changes nothing in an open session', async () => {
  const mod = await connected();
  const terminal = await mod.open();
  mod.book.cue(mod.work);
  await terminal.ask(PROMPT, 'All are read.');
  await expect.poll(() => mod.ledger.length).toBe(mod.turns().length);

  // Just after the turn the old mod asks when to cut. Were the break over by then, it would make the checkpoint itself.
  await sleep(3000);
  mod.takeBreak();
  const file = join(dataPaths(mod.dataDir).mod, 'hooks/compact.ts');
  writeFileSync(file, readFileSync(file, 'utf8').replace('(a Plateau checkpoint)', '(by the next release)'));
  await terminal.shows('/compact (by the next release)');
  mod.book.cue([answer('Nothing is left.')]);
  await terminal.ask('What is left?', 'Nothing is left.');

  await expect.poll(() => mod.cuts()).toHaveLength(1);
  expect(mod.incidents).toEqual([]);
});

test("another compaction mod is never set off: one that is listed first is named, and connecting puts Plateau's ahead", async () => {
  const [mod, other] = [await connected(), trimmer()];
  const file = join(mod.sandbox.configDir, 'settings.json');
  writeFileSync(file, readFileSync(file, 'utf8').replace(dataPaths(mod.dataDir).mod, `${other}:$&`));
  const first = await afterWork(mod);
  await first.ask('/plateau-checkpoint');
  await expect.poll(() => mod.incidents).toMatchObject([{ message: expect.stringContaining(other) }]);
  expect(first.compactions()).toBe(0);

  await mod.plateau('connect', '--via', 'mod', '--yes');
  const second = await afterWork(mod);
  await second.checkpoint();
  await second.ask('What is left?');

  expect(textIn(mod.last())).toMatch(/Plateau left out[^]*All are read/);
  expect(readFileSync(file, 'utf8')).toContain(other);
});

test.each([
  ['a mod given on the command line', () => ({ args: ['--plugin-dir', trimmer()] }), 'Another mod answered'],
  ['DISABLE_COMPACT', () => ({ env: { DISABLE_COMPACT: '1' } }), 'DISABLE_COMPACT'],
])('where %s stops a checkpoint, the incident names it', async (_name, options, words) => {
  const mod = await connected();
  const client = await afterWork(mod, options());
  await client.ask('/plateau-checkpoint');
  await expect.poll(() => mod.incidents).toMatchObject([{ kind: 'mod', message: expect.stringContaining(words) }]);
});

test("the baseline compacts where the user's own client does", async () => {
  const mod = await connected({}, ({ configDir }) =>
    writeFiles(configDir, { 'settings.json': '{"autoCompactWindow":180000}' }),
  );
  const client = await afterWork(mod);
  const before = mod.last();
  await client.checkpoint();
  const more = sources('more', 3, 15_000);
  writeFiles(mod.sandbox.project, more);
  mod.book.cue(readAll(mod.sandbox.project, more));
  await client.ask('Read on.');
  await client.close();

  expect(sizeOf(mod.last())).toBeLessThan(sizeOf(before));
  const largest = Math.max(...mod.ledger.map(({ baselineContextTokens }) => baselineContextTokens));
  expect([mod.ledger.at(-1).baselineCompacted, largest > 130_000, largest <= 147_000]).toEqual([true, true, true]);
});

test('doctor has the mod make a checkpoint in a home of its own, and finds a client that does not load it', async () => {
  const mod = await connected();
  const modChecks = async () =>
    JSON.parse((await mod.plateau('doctor', '--json')).stdout).checks.filter(({ id }) => id === 'mod');

  expect(await modChecks()).toMatchObject([{ status: 'ok', finding: expect.stringContaining('made a checkpoint') }]);
  expect([mod.api.received, mod.ledger]).toEqual([[], []]);

  const bin = throwawayFolder();
  const real = join(mod.sandbox.env.PATH.split(':')[0], 'claude');
  writeFileSync(join(bin, 'claude'), `#!/bin/sh\nexec ${real} --settings '{"disableAllHooks":true}' "$@"\n`, {
    mode: 0o755,
  });
  mod.sandbox.env.PATH = `${bin}:${mod.sandbox.env.PATH}`;
  expect(await modChecks()).toMatchObject([{ status: 'failed', finding: expect.stringContaining('did not load') }]);
});

test.each([
  [true, 'a checkpoint stands in for it'],
  [false, 'its summary is counted, and left alone'],
])("the client's own compaction, with the mod's answer %s: %s", async (modAnswersCompaction) => {
  const mod = await connected({ settings: { modAnswersCompaction } }, ({ configDir }) =>
    writeFiles(configDir, { 'settings.json': '{"autoCompactWindow":140000}' }),
  );
  const client = await afterWork(mod);
  await client.close();

  const counted = mod.ledger.filter(({ kind }) => kind === 'compaction');
  expect([client.compactions(), mod.incidents]).toEqual([1, []]);
  // After its own summary the client sends thinking that the API refuses once, with or without the mod.
  if (modAnswersCompaction) expect(mod.api.refusals()).toEqual([]);
  expect([mod.cuts(), mod.summaries(), counted].map(({ length }) => length)).toEqual(
    modAnswersCompaction ? [1, 0, 0] : [0, 1, 1],
  );
  expect((await mod.session(client.sessionId)).costUsd).toBeCloseTo(mod.api.costUsd(), 6);
});
