// Each setting that advice writes, held to its effect on the real client's requests.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { applyAdvice, previewAdvice } from '../../electron/clients/claude/settings/applied.ts';
import { defaultEffort, levers } from '../../electron/clients/claude/settings/levers.ts';
import { cliCommand } from '../../electron/install/installation.ts';
import { createPlaybook } from '../../electron/lab/mock/playbook.ts';
import { answer, delegate } from '../../electron/lab/mock/steps.ts';
import { createSandbox, runClaude, runIn } from '../support/claude.ts';
import { writeFiles } from '../support/folders.ts';
import { mockApi } from '../support/mock.ts';
import { startStage } from '../support/stage.ts';
import { openTerminal } from '../support/terminal.ts';
import { pastWork } from '../support/transcripts.ts';

const NOTHING_CHOSEN = { model: undefined, variables: {} };
const preambleOf = ({ system, tools, messages }) => JSON.stringify([system, tools, messages]).length;

test('denying unused tools makes the first request a fifth smaller, and undoing restores the settings', async () => {
  const sandbox = createSandbox();
  const own = '{\r\n\t"permissions": { "deny": ["Bash(rm:*)"] }\r\n}';
  writeFiles(sandbox.configDir, { 'settings.json': own, ...pastWork() });
  const stage = await startStage();
  const [program, ...rest] = cliCommand();
  const advise = (...args) => runIn(sandbox, program, [...rest, 'advise', '--data-dir', stage.dataDir, ...args]);
  const firstRequest = async () => {
    await runClaude(sandbox, { prompt: 'Go.', baseUrl: stage.url });
    return stage.last();
  };

  const before = await firstRequest();
  expect(await advise('--apply', 'unused-tools', '--yes')).toMatchObject({ code: 0, stderr: '' });
  const after = await firstRequest();

  expect(preambleOf(after)).toBeLessThan(preambleOf(before) * 0.8);
  expect(after.tools.map(({ name }) => name)).toEqual(expect.arrayContaining(['Agent', 'Bash', 'Edit', 'Read']));
  expect(JSON.parse((await advise('--json')).stdout).applied[0].effect).toMatch(/before; .* in 1 session since/);
  await advise('--undo', 'unused-tools');
  expect(readFileSync(join(sandbox.configDir, 'settings.json'), 'utf8')).toBe(own);
});

/** What `read` finds in a session's requests, before and after the entries are applied. */
async function effectOf(entries, read, { settings = {}, files = {}, session } = {}) {
  const sandbox = createSandbox(files);
  writeFileSync(join(sandbox.configDir, 'settings.json'), JSON.stringify(settings));
  const found = [];
  for (const change of [[], entries]) {
    const previewed = previewAdvice(sandbox.env, { id: 'model', title: '', before: null, project: null }, change, []);
    await applyAdvice({ configDir: sandbox.configDir, dataDir: join(sandbox.home, 'data') }, previewed, 0);
    const book = createPlaybook();
    const api = await mockApi({ model: book.model });
    book.cue([delegate('Look', 'Look around.'), answer('Finished.')]);
    await (session ? session(sandbox, api) : runClaude(sandbox, { prompt: 'Go.', baseUrl: api.url }));
    found.push(read(api.calls().map(({ body }) => body)));
  }
  return found;
}

test('the main model, and the model of subagents', async () => {
  const entries = [...levers.mainModel('claude-opus-5-6', NOTHING_CHOSEN), levers.subagentModel('claude-sonnet-5-5')];
  const models = (bodies) => bodies.slice(0, 2).map(({ model }) => model);
  expect(await effectOf(entries, models, { settings: { model: 'claude-opus-4-8' } })).toEqual([
    ['claude-opus-4-8', 'claude-opus-4-8'],
    ['claude-opus-5-6', 'claude-sonnet-5-5'],
  ]);
});

test.each(['claude-opus-5-6', 'claude-opus-4-8'])(
  'the effort of %s, whose default is as Plateau has it',
  async (model) => {
    const effort = ([first]) => first.output_config.effort;
    const entries = levers.effort([model], NOTHING_CHOSEN);
    const settings = { model, modelSettings: { [model]: { effortLevel: 'xhigh' } } };
    expect(await effectOf(entries, effort, { settings })).toEqual(['xhigh', defaultEffort(model)]);
    expect(await effectOf(entries, effort, { settings: { model } })).toEqual([
      defaultEffort(model),
      defaultEffort(model),
    ]);
  },
);

test("an MCP server's tools, and the length of skills' descriptions", async () => {
  const server = { command: process.execPath, args: [join(import.meta.dirname, '../connection/many-tools-server.ts')] };
  const files = {
    '.mcp.json': JSON.stringify({ mcpServers: { warehouse: server } }),
    '.claude/skills/stock/SKILL.md': `---\nname: stock\ndescription: ${'Counts the stock. '.repeat(40)}The end.\n---\nCount.`,
  };
  const entries = [levers.denyServer('warehouse'), levers.skillDescriptions(150)];
  const carried = ([first]) =>
    ['count_shelf_7', 'stock. The end.', 'Counts the stock'].map((text) => JSON.stringify(first).includes(text));
  expect(await effectOf(entries, carried, { files, settings: { enableAllProjectMcpServers: true } })).toEqual([
    [true, true, true],
    [false, false, true],
  ]);
});

test('the model that writes titles, on a plan', async () => {
  async function session(sandbox, api) {
    const terminal = await openTerminal(sandbox, { baseUrl: api.url, login: 'plan' });
    await terminal.ask('Survey the shop, and tell me what is in it.', 'Finished.');
    await terminal.close();
  }
  const titleModel = (bodies) => bodies.findLast(({ tools }) => !tools?.length)?.model;
  expect(
    await effectOf([levers.smallModel('claude-haiku-5-5')], titleModel, { session, settings: { model: 'opus' } }),
  ).toEqual(['claude-opus-5-6', 'claude-haiku-5-5']);
});
