import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { answer, read, write } from '../../electron/lab/mock/steps.ts';
import { createClient } from '../../shared/api/client.ts';
import { settingsApi } from '../../shared/api/settings.ts';
import { mockApi } from '../support/mock.ts';
import { isRunning } from '../support/processes.ts';
import { createMachine, pause } from './machine.ts';

const withGateway = (url) => `{\n  "env": {\n    "ANTHROPIC_BASE_URL": "${url}/team"\n  }\n}\n`;

/** A session that has made one call, and waits for the reply to its second. */
async function sessionUnderWay(machine, options) {
  const held = pause(read('a.txt'));
  machine.playbook.cue([read('a.txt'), held.step, write('out.txt', 'finished\n'), answer('All done.')]);
  const run = machine.claude(options);
  await held.reached;
  return {
    async finish() {
      held.resume();
      expect(await run).toMatchObject({ code: 0, result: 'All done.' });
      expect(readFileSync(join(machine.sandbox.project, 'out.txt'), 'utf8')).toBe('finished\n');
      expect(machine.api.refusals()).toEqual([]);
    },
  };
}

function watchers(machine) {
  return readdirSync(machine.files.clients).map((name) => Number(readFileSync(join(machine.files.clients, name))));
}

describe('the real client, with nothing set but what connect wrote', () => {
  it('goes through Plateau, hears nothing from the hook and gains no reach into the data folder, in oddly named folders', async () => {
    const machine = await createMachine({ folder: `it's "a" $(touch pwned) \`x\` [1]*? (é) & a\\b` });
    await machine.connect();
    const saved = join(machine.dataDir, 'saved', 'abc', 'output.txt');
    mkdirSync(join(saved, '..'), { recursive: true });
    writeFileSync(saved, 'kept for later');
    machine.playbook.cue([read(saved), read(join(machine.dataDir, 'service.json')), answer('Read it.')]);

    const run = await machine.claude();

    expect(run).toMatchObject({ code: 0, result: 'Read it.' });
    expect(run.denials.map(({ tool_input }) => tool_input.file_path)).toEqual([
      saved,
      join(machine.dataDir, 'service.json'),
    ]);
    const [first] = machine.api.calls();
    expect(first.headers['x-claude-code-request-class']).toBe('main');
    expect(JSON.stringify(first.body.messages)).not.toMatch(/SessionStart|hook success/);
    expect(await machine.recordedCalls()).toBe(3);
    expect(readdirSync(machine.sandbox.project)).toEqual(['a.txt']);
  });

  it('works after the service was killed between sessions, even with its data folder deleted', async () => {
    const machine = await createMachine({ settings: withGateway });
    await machine.connect([]);
    await machine.killService();
    rmSync(machine.dataDir, { recursive: true });

    expect(await machine.claude()).toMatchObject({ code: 0, result: 'Done.' });

    expect(machine.api.calls().map(({ url }) => url)).toEqual(['/team/v1/messages?beta=true']);
    expect(await machine.recordedCalls()).toBe(1);
  });

  it('works after the service was killed in the middle of a session, and leaves no watcher behind', async () => {
    const machine = await createMachine();
    await machine.connect();
    const session = await sessionUnderWay(machine);
    const [watcher, ...others] = watchers(machine);

    const killed = await machine.killService();
    await session.finish();

    expect((await machine.service()).pid).not.toBe(killed);
    expect(others).toEqual([]);
    await expect.poll(() => isRunning(watcher)).toBe(false);
    expect(readdirSync(machine.files.clients)).toEqual([]);
  });

  it('is looked after too if it was open before connect, and so never ran the hook', async () => {
    const machine = await createMachine({ settings: withGateway });
    const session = await sessionUnderWay(machine);

    await machine.connect([]);
    await machine.killService();

    await expect.poll(machine.service).toBeDefined();
    await session.finish();
  });

  it('carries on directly after a disconnect in the middle of a session, and in the next', async () => {
    const machine = await createMachine();
    const before = machine.settingsBytes();
    await machine.connect();
    const session = await sessionUnderWay(machine);

    const { stdout } = await machine.plateau(['disconnect', '--json']);
    expect(JSON.parse(stdout)).toMatchObject({ outcome: 'restored', runningClients: 1 });
    await session.finish();

    expect(machine.settingsBytes()).toEqual(before);
    expect(await machine.recordedCalls()).toBe(2);
    await machine.killService();
    expect(await machine.claude({ baseUrl: machine.api.url })).toMatchObject({ code: 0, result: 'Done.' });
    expect(await machine.service()).toBeUndefined();
  });

  it('carries on after a disconnect although its thinking is bound to a projected history', async () => {
    const machine = await createMachine();
    await machine.connect();
    const { controlUrl, token } = await machine.service();
    await createClient({ url: controlUrl, token }).call(settingsApi.update, { strategy: 'constant' });
    const held = pause(read('a.txt'));
    machine.playbook.cue([...Array(6).fill(read('a.txt')), held.step, answer('All done.')]);
    const run = machine.claude();
    await held.reached;

    await machine.plateau(['disconnect']);
    held.resume();

    expect(await run).toMatchObject({ code: 0, result: 'All done.' });
    // The client drops its thinking after one refusal, and tells nobody.
    expect(machine.api.refusals()).toHaveLength(1);
  });

  it('finishes its stream and its session through an uninstall, which leaves no file and no process', async () => {
    const machine = await createMachine();
    const before = machine.settingsBytes();
    await machine.connect();
    const session = await sessionUnderWay(machine);
    const processes = [(await machine.service()).pid, ...watchers(machine)];

    expect(await machine.plateau(['uninstall', '--yes'])).toMatchObject({ code: 0, stderr: '' });
    await session.finish();

    await expect.poll(() => processes.filter(isRunning)).toEqual([]);
    expect(machine.api.calls().map(({ aborted }) => Boolean(aborted))).toEqual([false, false, false, false]);
    expect(machine.settingsBytes()).toEqual(before);
    expect([machine.dataDir, machine.files.folder].filter(existsSync)).toEqual([]);
  });

  it('does not get the URL back once the user has removed it', async () => {
    const machine = await createMachine();
    await machine.connect();
    const session = await sessionUnderWay(machine);
    machine.editSettings((settings) => delete settings.env.ANTHROPIC_BASE_URL);
    const edited = machine.settingsBytes();
    await machine.killService();
    await session.finish();
    await machine.killService();

    const elsewhere = await mockApi();
    expect((await machine.claude({ baseUrl: elsewhere.url })).code).toBe(0);

    expect(elsewhere.calls()).toHaveLength(1);
    expect(machine.settingsBytes()).toEqual(edited);
  });
});
