import { chmodSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test } from 'vitest';
import { createPlaybook } from '../../electron/lab/mock/playbook.ts';
import { answer, bash } from '../../electron/lab/mock/steps.ts';
import { stopService } from '../../electron/instance/detached.ts';
import { findService, readServiceFile } from '../../electron/instance/discovery.ts';
import { claudeArguments, createSandbox, readClaudeRun } from '../support/claude.ts';
import { writeFiles } from '../support/folders.ts';
import { mockApi } from '../support/mock.ts';
import { unsharedPort } from '../support/ports.ts';
import { isRunning } from '../support/processes.ts';
import { cleanUp, onCleanUp, spawnCli, startTestService } from '../support/service.ts';
import { lastOutput } from '../support/shown.ts';

afterEach(cleanUp);

async function setUp() {
  const sandbox = createSandbox();
  const book = createPlaybook();
  const api = await mockApi({ model: book.model });
  const dataDir = join(sandbox.home, 'data');
  const port = String(await unsharedPort());
  onCleanUp(() => stopService(dataDir));
  const run = (options: string[], args: string[] = [], env = {}) =>
    spawnCli(['run', '--port', port, '--data-dir', dataDir, ...options, '--', ...args], {
      env: { ...sandbox.env, ...env },
      cwd: sandbox.project,
    });
  return { sandbox, book, api, dataDir, run };
}

/** A stand-in for the client, where only the way it is started and ended matters. */
function scriptAsClient(sandbox, script: string) {
  const path = join(sandbox.home, 'bin', 'claude');
  writeFiles(sandbox.home, { 'bin/claude': `#!/bin/sh\n${script}\n` });
  chmodSync(path, 0o755);
  return { PATH: `${join(sandbox.home, 'bin')}:/usr/bin:/bin` };
}

const hello = (...args: string[]) => claudeArguments({ prompt: 'Hello', args });

describe('run, with the real client', () => {
  test("wins over the user's settings file, chains to the gateway in it, and leaves no process behind", async () => {
    const { sandbox, api, dataDir, run } = await setUp();
    const settings = JSON.stringify({ env: { ANTHROPIC_BASE_URL: `${api.url}/team/` } });
    writeFiles(sandbox.configDir, { 'settings.json': settings });
    const finished = readClaudeRun(await run([], hello()).exited);
    expect(finished).toMatchObject({ code: 0, result: 'Done.' });
    expect(finished.stderr).toMatch(
      /Plateau: session \w{8}, 1 call, cost \$0\.\d+; (saved|lost) \$.* against an estimated \$/,
    );
    expect(api.calls()).toMatchObject([
      { url: '/team/v1/messages?beta=true', headers: { 'x-claude-code-request-class': 'main' } },
    ]);
    expect(readFileSync(join(sandbox.configDir, 'settings.json'), 'utf8')).toBe(settings);
    await expect.poll(() => isRunning(readServiceFile(dataDir).pid)).toBe(false);
  });

  test("uses a service that is up and leaves it up, keeping the user's own --settings and its gateway", async () => {
    const { sandbox, book, api, dataDir, run } = await setUp();
    const usual = await mockApi();
    const service = await startTestService({ dataDir, upstream: usual.url });
    const own = { env: { ANTHROPIC_BASE_URL: api.url, GREETING: 'from my settings' }, model: 'claude-sonnet-4-6' };
    writeFiles(sandbox.project, { 'own.json': `\uFEFF${JSON.stringify(own)}\r\n` });
    book.cue([bash('printenv GREETING'), answer('Said.')]);
    const { code, stdout } = await run(['--json'], hello('--settings', 'own.json')).exited;
    expect(code).toBe(0);
    expect(api.calls()[1].body.model).toBe('claude-sonnet-4-6');
    expect(lastOutput(api.calls()[1].body)).toContain('from my settings');
    expect(JSON.parse(stdout.trim().split('\n').at(-1))).toMatchObject([{ id: service.calls[0].sessionId, calls: 2 }]);
    expect(usual.received).toEqual([]);
    expect(readdirSync(sandbox.env.TMPDIR).filter((name) => name.startsWith('plateau'))).toEqual([]);
    expect(await findService(dataDir)).toMatchObject({ pid: process.pid });
  });

  test('finishes its session although the service is killed in the middle of a call', async () => {
    const { book, api, dataDir, run } = await setUp();
    const kill = () => {
      process.kill(readServiceFile(dataDir).pid, 'SIGKILL');
      return bash('echo never run');
    };
    book.cue([bash('echo one'), kill, bash('echo two'), answer('Survived.')]);
    const finished = readClaudeRun(await run(['--upstream', api.url], hello()).exited);
    expect([finished.code, finished.result, api.refusals()]).toEqual([0, 'Survived.', []]);
    expect(finished.stderr).toContain('3 calls');
  });

  test('finishes its session through an upstream that resets, cuts an event, is overloaded and compresses', async () => {
    const { book, api, run } = await setUp();
    const faults = [{ kind: 'reset' }, { kind: 'half-event' }, { kind: 'status', status: 529 }, { kind: 'gzip' }];
    book.cue([
      ...faults.flatMap((fault) => [{ ...bash('echo spoilt'), fault }, bash('echo fine')]),
      answer('Survived.'),
    ]);
    const finished = readClaudeRun(await run(['--upstream', api.url], hello()).exited);
    expect([finished.code, finished.result, api.refusals()]).toEqual([0, 'Survived.', []]);
    expect(finished.stderr).toContain(`${api.calls().length} calls`);
  });

  test('claims no saving for a model with no price, although a refused call is not unpriced', async () => {
    const { api, run } = await setUp();
    api.inject({ kind: 'status', status: 529 });
    const { stderr } = await run(['--upstream', api.url], hello('--model', 'claude-opus-9-9')).exited;
    expect(stderr).toContain('2 calls, unpriced. Give the model a price');
  });

  test('with --pick starts on the model that it recommends', async () => {
    const { api, run } = await setUp();
    const args = claudeArguments({ prompt: 'Fix the typo in the README' });
    const { code, stderr } = await run(['--pick', '--upstream', api.url], args).exited;
    expect(code).toBe(0);
    const [, family, major, minor] = api.calls()[0].body.model.split('-');
    expect(stderr).toMatch(new RegExp(`recommend.*${family}.${major}.${minor}`, 'i'));
  });
});

describe('run', () => {
  test("passes arguments on as typed, and exits with the client's code", async () => {
    const { sandbox, api, run } = await setUp();
    const env = scriptAsClient(sandbox, 'shift 2; printf "%s\\n" "$@"; exit 7');
    const args = ['--json', 'a "b" $HOME; c', '--', '--settings'];
    const finished = await run(['--upstream', api.url], args, env).exited;
    expect(finished).toEqual({
      code: 7,
      stdout: `${args.join('\n')}\n`,
      stderr: 'Plateau recorded no call in this run.\n',
    });
  });

  test('keeps its service for another run, passes a signal on, and the last to end stops the service', async () => {
    const { sandbox, api, dataDir, run } = await setUp();
    const env = scriptAsClient(sandbox, 'echo started; exec sleep 100');
    const runs = [1, 2].map(() => run(['--upstream', api.url], [], env));
    await expect.poll(() => runs.map(({ output }) => output.stdout)).toEqual(['started\n', 'started\n']);
    expect((await runs[0].kill('SIGTERM')).code).toBe(143);
    const service = await findService(dataDir);
    expect(service).toBeDefined();
    await runs[1].kill('SIGTERM');
    await expect.poll(() => isRunning(service.pid)).toBe(false);
  });

  test('names a missing client and unreadable settings', async () => {
    const { sandbox, api, dataDir, run } = await setUp();
    const options = ['--upstream', api.url];
    const malformed = await run(options, ['--settings={"env":{"KEY":"secret-value"']).exited;
    expect(malformed).toEqual({
      code: 2,
      stdout: '',
      stderr: expect.stringMatching(/^plateau: Cannot use --settings\. .*line 1, column 29/),
    });
    expect(malformed.stderr).not.toContain('secret-value');
    expect(existsSync(dataDir)).toBe(false);
    const missing = await run(options, [], { PATH: sandbox.project }).exited;
    expect(missing).toMatchObject({ code: 127, stderr: expect.stringContaining('Install Claude Code') });
    expect(await findService(dataDir)).toBeUndefined();
  });
});
