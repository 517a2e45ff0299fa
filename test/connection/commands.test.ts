import { existsSync, readdirSync, rmSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { readRoute } from '../../electron/instance/route.ts';
import { dataPaths } from '../../electron/install/data-folder.ts';
import { cliCommand } from '../../electron/install/installation.ts';
import { runIn } from '../support/claude.ts';
import { writeFiles } from '../support/folders.ts';
import { unsharedPort } from '../support/ports.ts';
import { isRunning } from '../support/processes.ts';
import { pastWork } from '../support/transcripts.ts';
import { createMachine, occupy } from './machine.ts';

const SILENCE = { code: 0, stdout: '', stderr: '' };

describe('the commands', () => {
  it('ask first, connect on a yes, and on disconnect end the service that they started', async () => {
    const machine = await createMachine();
    const before = machine.settingsBytes();
    const args = ['connect', '--port', `${machine.port}`, '--upstream', machine.api.url];
    const answering = (line) => ({ command: ['/bin/sh', '-c', `echo ${line} | "$@"`, 'sh', ...cliCommand()] });

    const unasked = await machine.plateau(args);
    expect(unasked).toMatchObject({ code: 2, stderr: expect.stringContaining('--yes') });
    expect(unasked.stdout).toMatch(/ANTHROPIC_BASE_URL[^]*Remote Control/);
    expect(await machine.plateau(args, answering('n'))).toMatchObject({ code: 1 });
    expect(machine.settingsBytes()).toEqual(before);
    expect(existsSync(machine.dataDir)).toBe(false);

    expect(await machine.plateau(args, answering('y'))).toMatchObject({ code: 0 });
    const { pid } = await machine.service();
    expect(await machine.plateau(['doctor'])).toMatchObject({ code: 0 });
    expect((await machine.plateau(['disconnect'])).stdout).toContain('exactly as it was');
    await expect.poll(() => isRunning(pid)).toBe(false);
  });

  it('take turns when they come at once, so that uninstalling still removes everything', async () => {
    const machine = await createMachine({ settings: '{"model": "claude-opus-4-6"}' });
    writeFiles(machine.configDir, pastWork({ model: 'claude-opus-4-6' }));
    const before = machine.settingsBytes();
    const proxy = ['connect', '--port', `${machine.port}`, '--upstream', machine.api.url];
    const commands = [proxy, proxy, ['connect', '--via', 'mod'], ['advise', '--apply', 'model']];

    const finished = await Promise.all(commands.map((args) => machine.plateau([...args, '--yes'])));

    expect(finished.map(({ code, stderr }) => [code, stderr])).toEqual(commands.map(() => [0, '']));
    const { model, env } = machine.readSettings();
    expect(model).toBe('claude-opus-5-6');
    expect([env.ANTHROPIC_BASE_URL, env.CLAUDE_CODE_PLUGIN_DIRS].filter(Boolean)).toHaveLength(1);
    await machine.plateau(['uninstall', '--yes']);
    expect(machine.settingsBytes()).toEqual(before);
    expect(readdirSync(machine.configDir).filter((name) => name.includes('plateau'))).toEqual([]);
  });

  it('offer a plan the mod at a terminal, and give a script the proxy with a word of the mod', async () => {
    const machine = await createMachine();
    delete machine.sandbox.env.ANTHROPIC_API_KEY;
    writeFiles(machine.configDir, { '.claude.json': '{"oauthAccount": {"organizationType": "claude_max"}}' });
    const [node, ...entry] = cliCommand();
    const atTerminal = [
      node,
      '--import',
      'data:text/javascript,process.stdin.isTTY=process.stderr.isTTY=true',
      ...entry,
    ];

    const offered = await machine.plateau(['connect', '--dry-run'], { command: atTerminal });
    const scripted = await machine.plateau(['connect', '--dry-run']);

    expect(offered.stdout).toMatch(/^The mod is recommended[^]*--via proxy[^]*PLUGIN_DIRS/);
    expect(scripted.stdout).toMatch(/^The mod is recommended[^]*--via mod[^]*ANTHROPIC_BASE_URL/);
  });

  it('leave the settings alone when the port is taken', async () => {
    const machine = await createMachine();
    const before = machine.settingsBytes();
    await occupy(machine.port);
    const finished = await machine.plateau([
      'connect',
      '--yes',
      '--port',
      `${machine.port}`,
      '--upstream',
      machine.api.url,
    ]);
    expect(finished).toMatchObject({ code: 1, stderr: expect.stringContaining('in use by another program') });
    expect(machine.settingsBytes()).toEqual(before);
    expect(existsSync(machine.files.folder)).toBe(false);
  });
});

describe('the hook', () => {
  it('silently starts one service for many sessions, with no Node on the PATH and none of their keys', async () => {
    const machine = await createMachine();
    await machine.connect();
    await machine.killService();
    machine.sandbox.env.PATH = '/nowhere';

    expect(await Promise.all([machine.runHook(), machine.runHook(), machine.runHook()])).toEqual([
      SILENCE,
      SILENCE,
      SILENCE,
    ]);

    const { pid, port } = await machine.service();
    expect(port).toBe(machine.port);
    expect(await machine.runHook()).toEqual(SILENCE);
    expect((await machine.service()).pid).toBe(pid);
    const environment = await runIn(machine.sandbox, '/bin/ps', ['eww', '-p', `${pid}`]);
    expect(environment.stdout).toContain('CLAUDE_CONFIG_DIR=');
    expect(environment.stdout).not.toContain('ANTHROPIC_API_KEY');
  });

  it('names the fix when the port has been taken, and that fix works', async () => {
    const machine = await createMachine();
    await machine.connect();
    await machine.killService();
    await occupy(machine.port);

    const { systemMessage } = JSON.parse((await machine.runHook()).stdout);
    expect(systemMessage).toContain(`Port ${machine.port} is in use by another program`);
    expect(await machine.plateau(['doctor'])).toMatchObject({ code: 1 });

    await machine.plateau(['connect', '--yes', '--port', `${await unsharedPort()}`]);
    expect(await machine.claude()).toMatchObject({ code: 0, result: 'Done.' });
  });

  it('tells a service that has lost its route where the gateway is', async () => {
    const machine = await createMachine();
    await machine.connect();
    rmSync(dataPaths(machine.dataDir).routeFile);
    expect(await machine.runHook()).toEqual(SILENCE);
    expect(readRoute(machine.dataDir, 'claude')).toMatchObject({ gateway: machine.api.url, port: machine.port });
  });

  it('names the fix where only the settings are there, as on a second computer that shares them', async () => {
    const machine = await createMachine();
    await machine.connect();
    rmSync(machine.files.folder, { recursive: true });
    const { code, stdout } = await machine.runHook();
    expect([code, JSON.parse(stdout).systemMessage]).toEqual([0, expect.stringContaining('Run plateau connect')]);
  });

  it("prints the session's saving as the status line", async () => {
    const machine = await createMachine();
    await machine.connect();
    const { sessionId } = await machine.claude();
    const input = JSON.stringify({ session_id: sessionId });
    const { stdout } = await machine.runHook(`echo '${input}' | ${machine.readSettings().statusLine.command}`);
    expect(stdout).toMatch(/Plateau.*\$/);
  });
});
