// What the client could do before connecting, it can do after.
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { directLaunch } from '../../electron/clients/claude/settings/caveats.ts';
import { runIn } from '../support/claude.ts';
import { mockApi } from '../support/mock.ts';
import { createMachine } from './machine.ts';

const warehouse = { command: process.execPath, args: [join(import.meta.dirname, 'many-tools-server.ts')] };
const WITH_MCP = ['--strict-mcp-config', '--mcp-config', JSON.stringify({ mcpServers: { warehouse } })];

it('keeps a hundred MCP tools out of the request, the 1M window and every beta, as without Plateau', async () => {
  const machine = await createMachine();
  async function observe(options) {
    const run = await machine.claude({ args: WITH_MCP, ...options });
    const { body, headers } = machine.api.calls().at(-1);
    return {
      loaded: body.tools.filter((tool) => !tool.defer_loading).map(({ name }) => name),
      offered: JSON.stringify(body).includes('mcp__warehouse__count_shelf_99'),
      betas: headers['anthropic-beta'],
      window: JSON.parse(run.stdout).modelUsage[body.model].contextWindow,
    };
  }
  const direct = await observe({ baseUrl: machine.api.url });
  const searchOff = await observe({ baseUrl: machine.api.url, env: { ENABLE_TOOL_SEARCH: 'false' } });

  await machine.connect();

  expect(await observe()).toEqual(direct);
  expect(await machine.recordedCalls()).toBe(1);
  expect(machine.readSettings().env.ENABLE_TOOL_SEARCH).toBe('true');
  expect(direct).toMatchObject({ offered: true, window: 1_000_000 });
  const loadedFromServer = ({ loaded }) => loaded.filter((name) => name.startsWith('mcp__')).length;
  expect([direct, searchOff].map(loadedFromServer)).toEqual([0, 100]);
});

it('goes without Plateau for one session by the command that connect shows for Remote Control', async () => {
  const machine = await createMachine();
  const command = directLaunch(machine.api.url);
  expect((await machine.connect()).stdout).toContain(command);

  expect(await runIn(machine.sandbox, '/bin/sh', ['-c', `${command} -p Go.`])).toMatchObject({ code: 0 });

  expect(machine.api.calls()).toHaveLength(1);
  expect(await machine.recordedCalls()).toBe(0);
});

it('reaches Plateau, and not the company proxy, where the shell names one', async () => {
  const machine = await createMachine();
  const proxy = await mockApi();
  Object.assign(machine.sandbox.env, { HTTP_PROXY: proxy.url, no_proxy: '.corp' });
  await machine.connect();

  expect(await machine.claude()).toMatchObject({ code: 0, result: 'Done.' });

  expect(proxy.received).toEqual([]);
  expect(await machine.recordedCalls()).toBe(1);
});
