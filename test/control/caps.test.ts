// The command and the routes. The test speaks for the mod; test/client/caps.test.ts runs the real one.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { cliCommand } from '../../electron/install/installation.ts';
import { answer, bash } from '../../electron/lab/mock/steps.ts';
import { capsApi } from '../../shared/api/caps.ts';
import { route } from '../../shared/api/route.ts';
import { trialApi } from '../../shared/api/trial.ts';
import { createSandbox, runIn } from '../support/claude.ts';
import { writeFiles } from '../support/folders.ts';
import { startStage } from '../support/stage.ts';

const OPUS = 'claude-opus-5-6';
const HOUR = 3_600_000;

async function withCaps(options = {}) {
  const [stage, sandbox] = [await startStage(options), createSandbox()];
  const [program, ...rest] = cliCommand();
  const plateau = (args, typed = '') =>
    runIn(sandbox, program, [...rest, ...args, '--data-dir', stage.dataDir], {}, Readable.from([typed]));
  const transcriptPath = join(sandbox.configDir, 'projects/app/s.jsonl');
  const ask = (event, who = {}): Promise<any> =>
    stage.control().call(route('caps.ask', z.unknown(), z.unknown()), {
      ...event,
      who: { sessionId: 's', cwd: sandbox.project, version: '2.1.358', transcriptPath, ...who },
    });
  return {
    ...stage,
    sandbox,
    plateau,
    ask,
    set: (caps) => stage.control().call(capsApi.set, caps),
    begin: (more = {}, who = {}) =>
      ask({ type: 'turn', model: OPUS, effort: 'xhigh', isTyped: true, effortCostsCache: false, ...more }, who),
    spawn: (more) =>
      ask({
        type: 'spawn',
        spawn: { agentType: 'general-purpose', definedBy: 'engine', hasModel: false, parentModel: OPUS, ...more },
      }),
  };
}

test('an unknown effort or model is refused with the choices, and changes nothing', async () => {
  const caps = await withCaps();
  await caps.set({ effort: 'high' });
  expect(await caps.plateau(['cap', '--effort', 'low', '--explore-model', 'gpt'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('haiku, sonnet, opus'),
  });
  await expect(caps.set({ subagentModel: 'haiku', effort: 'huge' })).rejects.toThrow('low, medium, high, xhigh, max');
  expect((await caps.control().call(capsApi.get)).user).toMatchObject({ effort: 'high', subagentModel: null });
});

test('beside the proxy the mod is loaded only after a yes, and leaves with the connection', async () => {
  const caps = await withCaps();
  const file = join(caps.sandbox.configDir, 'settings.json');
  await caps.plateau(['connect', '--via', 'proxy', '--yes']);
  const connected = JSON.parse(readFileSync(file, 'utf8'));
  expect((await caps.plateau(['cap', '--effort', 'low'], 'n\n')).code).toBe(1);
  expect((await caps.control().call(capsApi.get)).user.effort).toBeNull();
  expect(JSON.parse(readFileSync(file, 'utf8'))).toEqual(connected);

  expect((await caps.plateau(['cap', '--effort', 'low'], 'y\n')).stdout).toContain('Caps: prompts at low; always.');
  const env = { ...connected.env, CLAUDE_CODE_PLUGIN_DIRS: join(caps.dataDir, 'plateau-mod') };
  expect(JSON.parse(readFileSync(file, 'utf8'))).toEqual({ ...connected, env });
  await caps.plateau(['disconnect']);
  expect(existsSync(file)).toBe(false);
});

test('a turn that went ahead before the answer came is not recorded as capped', async () => {
  const caps = await withCaps();
  await caps.set({ effort: 'low' });
  await caps.begin();
  await caps.ask({ type: 'end', failedEdits: 0, isInterrupted: false, wasAnswered: false });
  expect(await caps.control().call(capsApi.session, { sessionId: 's' })).toMatchObject({ hasMod: true, turns: [] });
});

test('an old offer does not replace caps that were set since', async () => {
  const caps = await withCaps();
  const { user } = await caps.set({ effort: 'high' });
  await expect(caps.control().call(capsApi.accept, { caps: { ...user, effort: 'low' } })).rejects.toThrow('They stay');
});

test('the doctor warns of caps that nothing carries out', async () => {
  const caps = await withCaps();
  await caps.plateau(['connect', '--via', 'proxy', '--yes']);
  await caps.set({ effort: 'low' });
  expect((await caps.plateau(['doctor'])).stdout).toContain('plateau cap --yes');
  await caps.plateau(['cap', '--yes']);
  expect((await caps.plateau(['cap'])).stdout).not.toContain('mod');
});

test("where mods cannot run it says so, and offers the client's own settings", async () => {
  const caps = await withCaps();
  writeFileSync(join(caps.sandbox.configDir, 'settings.json'), '{"disableAllHooks":true}');
  expect((await caps.plateau(['cap', '--effort', 'medium'])).stdout).toMatch(
    /disableAllHooks.*"maxEffortLevel": "medium"/s,
  );
});

test("a project's caps hold inside it alone, and a pause lifts them all", async () => {
  const caps = await withCaps();
  await caps.set({ effort: 'medium' });
  await caps.set({ project: '/work/app/', effort: 'high' });
  await caps.set({ project: '/work/app/hard', effort: 'none' });
  const effortIn = async (cwd) => (await caps.begin({}, { cwd, sessionId: cwd })).effort;
  const efforts = await Promise.all(['/work/app/src', '/work/app/hard', '/work/apple'].map(effortIn));
  expect(efforts).toEqual(['high', undefined, 'medium']);
  await caps.configure({ paused: true });
  expect(await effortIn('/work/app')).toBeUndefined();
});

test('only a subagent that names no model is moved, and never to a larger one', async () => {
  const caps = await withCaps();
  const definition = (name, more = '') => `\uFEFF---\r\nname: ${name}\r\n${more}---\r\nWork.`;
  writeFiles(caps.sandbox.project, {
    '.claude/agents/a.md': definition('plain'),
    '.claude/agents/b.md': definition('choosy', 'model: opus\r\n'),
  });
  await caps.set({ subagentModel: 'sonnet' });
  const moved = [{}, { agentType: 'plain', definedBy: 'project' }];
  const kept = [
    { hasModel: true },
    { agentType: 'choosy', definedBy: 'project' },
    { agentType: 'plain', definedBy: 'a-plugin' },
    { agentType: 'Plan' },
    { agentType: 'Explore' },
    { defaultModel: 'haiku' },
  ];
  const modelsOf = (launches) => Promise.all(launches.map(async (launch) => (await caps.spawn(launch)).model));
  expect(await modelsOf(moved)).toEqual(['sonnet', 'sonnet']);
  expect(await modelsOf(kept)).toEqual(kept.map(() => undefined));
});

test('a main thread keeps its effort where a change would cost the cache, and the status says so', async () => {
  const caps = await withCaps();
  await caps.set({ effort: 'low', subagentEffort: 'low' });
  for (const more of [{ model: 'claude-opus-4-8' }, { model: 'claude-opus-5' }, { effortCostsCache: true }])
    expect(await caps.begin(more)).toEqual({ status: expect.stringContaining('effort stays xhigh') });
  const subagent = async (isFork) => {
    const launch = { outcome: null, isInTrial: false, agentType: 'any', isFork };
    return (await caps.begin({ model: 'claude-opus-4-8', isTyped: false, launch }, { agentId: `a${isFork}` })).effort;
  };
  expect([await subagent(false), await subagent(true)]).toEqual(['low', undefined]);
});

test('tight caps step in when a limit runs out too fast, and lift at the reset', async () => {
  let fiveHour = 0.05;
  const caps = await withCaps({ plan: () => ({ fiveHour, week: 0.01 }) });
  const session = caps.client({ sessionId: 's', login: 'subscription' });
  // The mock's windows begin at whole multiples of their length.
  caps.wait(5 * HOUR - (Date.now() % (5 * HOUR)) + 2 * HOUR);
  await caps.set({ effort: 'medium', when: 'tight' });
  expect((await caps.begin()).effort).toBeUndefined();
  await caps.turn(session, 'Go.', [answer('Done.')]);
  fiveHour = 0.7;
  await caps.turn(session, 'Go on.', [answer('Done.')]);
  expect(await caps.begin()).toEqual({ effort: 'medium', status: 'capped: effort xhigh → medium' });
  await caps.turn(session, 'And on.', [answer('Done.')]);
  const { savings } = await caps.control().call(capsApi.get);
  expect(savings).toMatchObject([{ prompts: 1, text: '31% to 66% of their use saved' }]);
  caps.wait(3 * HOUR + 1000);
  expect(await caps.begin()).toEqual({});
});

test('the trial withholds the caps from about half of the prompts, each with its subagents, and finds what they saved', async () => {
  const caps = await withCaps({ settings: { trial: true, strategy: 'off' } });
  await caps.set({ effort: 'medium', subagentEffort: 'medium' });
  let withheld = 0;
  for (let prompt = 0; prompt < 40; prompt++) {
    const who = { sessionId: `private-${prompt}` };
    const { effort } = await caps.begin({}, who);
    expect((await caps.begin({ isTyped: false }, { ...who, agentId: 'a' })).effort).toBe(effort);
    await caps.turn(caps.client(who), 'Go.', [...(effort ? [] : [bash('ls')]), answer('Done.')]);
    for (const agentId of ['a', undefined])
      await caps.ask(
        { type: 'end', failedEdits: effort && agentId ? 1 : 0, isInterrupted: false, wasAnswered: true },
        { ...who, agentId },
      );
    withheld += Number(!effort);
  }
  const summary = await caps.control().call(trialApi.summary);
  const [{ prompts, differences, verdict }] = summary.caps;
  expect(prompts).toEqual({ withheld, capped: 40 - withheld });
  expect(differences.slice(1).map(({ value }) => Number(value.toFixed(6)))).toEqual([-0.5, 1, 0]);
  expect(verdict).toContain('failed edits rose');
  expect(JSON.stringify(summary)).not.toContain('private');
});
