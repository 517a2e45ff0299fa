// The real client with the mod, talking straight to the mock. The service only hears from the mod.
import { COMMAND, connected, PROMPT, sizeOf } from '../support/mod.ts';
import { once } from 'node:events';
import { createServer, request as forward } from 'node:http';
import type { AddressInfo } from 'node:net';
import { readServiceFile, writeServiceFile } from '../../electron/instance/discovery.ts';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { cliCommand } from '../../electron/install/installation.ts';
import { answer, bash, delegate, edit, read } from '../../electron/lab/mock/steps.ts';
import { stopService } from '../../electron/instance/detached.ts';
import { CLAUDE_BINARY, claudeArguments, readClaudeRun, runClaude, runIn } from '../support/claude.ts';
import { throwawayFolder } from '../support/folders.ts';
import { lastOutput, pathsNamed, roundsIn, textIn, thinkingIn } from '../support/shown.ts';

test.each(['key', 'plan'])(
  'on a %s in auto mode, the cache expiring brings a checkpoint and no summary',
  async (login) => {
    const mod = await connected({ plan: () => (login === 'plan' ? { fiveHour: 0.2, week: 0.1 } : undefined) });
    const terminal = await mod.open({ login });
    mod.book.cue(mod.work);
    mod.takeBreakAfter(mod.work.length);
    await terminal.ask(PROMPT, 'All are read.');
    const before = mod.last();
    await terminal.shows('/compact (a Plateau checkpoint)');

    const path = join(mod.sandbox.project, 'module0.js');
    let saved = '';
    mod.book.cue([
      ({ body }) => read(pathsNamed(body, mod.sandbox.configDir).find((name) => name.includes('/plateau/'))),
      ({ body }) => ((saved = lastOutput(body)), read(path, { offset: 1, limit: 1 })),
      edit(path, '// module0.js', '// first'),
      answer('It is edited.'),
    ]);
    await terminal.ask('Rename the first.', 'It is edited.');

    const after = mod.turns().at(-4).body;
    expect([mod.api.refusals(), mod.summaries(), mod.incidents, thinkingIn(after)]).toEqual([[], [], [], []]);
    expect(sizeOf(after)).toBeLessThan(sizeOf(before) / 2);
    expect(textIn(after)).toContain(PROMPT);
    expect(roundsIn(after).map(({ input }) => input.command)).toContain(COMMAND);
    expect(saved).toContain('// module0.js');
    expect(readFileSync(path, 'utf8')).toMatch(/^\/\/ first/);
    await expect.poll(() => mod.ledger.length).toBe(mod.turns().length);
    const [session] = JSON.parse((await mod.plateau('sessions', '--json')).stdout);
    expect(session).toMatchObject({
      calls: mod.turns().length,
      checkpoints: 1,
      currency: login === 'plan' ? 'plan' : 'list',
    });
    expect(session.savedShare).toBeGreaterThan(0.15);
    await terminal.shows(/^ *Plateau: .*context/m);
    await terminal.type('/clear');
    await expect.poll(async () => (await terminal.screen()).slice(-400)).not.toContain('Plateau:');
  },
);

test('a cold resume is cut ahead of a prompt on its command line, and the checkpoint outlasts the mod', async () => {
  const mod = await connected();
  mod.book.cue(mod.work);
  const { sessionId } = await mod.claude(PROMPT);
  const before = mod.last();
  mod.leaveOvernight(sessionId);

  mod.book.cue([answer('Nothing is left.')]);
  const terminal = await mod.open({ args: ['--resume', sessionId, '--permission-mode', 'auto', 'What is left?'] });
  await terminal.shows(/\/compact \(a Plateau checkpoint\)[^]*Nothing is left/);
  expect(sizeOf(mod.last())).toBeLessThan(sizeOf(before) / 2);
  await terminal.close();
  await mod.plateau('disconnect');
  await mod.claude('And now?', ['--resume', sessionId]);

  expect([mod.api.refusals(), mod.summaries()]).toEqual([[], []]);
  expect(sizeOf(mod.last())).toBeLessThan(sizeOf(before) / 2);
  expect(textIn(mod.last())).toContain(PROMPT);
  expect(existsSync(join(mod.sandbox.configDir, 'settings.json'))).toBe(false);
});

test('the slash command makes a checkpoint now, and a typed /compact stays a summary', async () => {
  const mod = await connected();
  const terminal = await mod.open();
  mod.book.cue(mod.work);
  await terminal.ask(PROMPT, 'All are read.');
  const before = mod.last();

  await terminal.type('/plateau-checkpoint');
  await terminal.shows('/compact (a Plateau checkpoint)');
  mod.book.cue([answer('Nothing is left.')]);
  await terminal.ask('What is left?', 'Nothing is left.');
  expect(sizeOf(mod.last())).toBeLessThan(sizeOf(before) / 2);
  expect(mod.summaries()).toEqual([]);

  await terminal.type('/rewind');
  // The command's own description, which shows while it is typed, starts with the same word as its list.
  const listed = async () => (await terminal.screen()).split('Restore').slice(1).at(-1) ?? '';
  await expect.poll(listed).toContain('What is left?');
  expect(await listed()).not.toMatch(/reminder|left out|Note from/);
  await terminal.press('Escape');
  await expect.poll(terminal.screen).not.toContain('Restore');

  await terminal.type('/compact');
  await expect.poll(() => mod.summaries().length).toBe(1);
  await expect
    .poll(() => mod.ledger.at(-1))
    .toMatchObject({ kind: 'compaction', usage: { output: mod.summaries()[0].usage.output } });
});

test("a subagent's calls are counted, results are compressed, and no setting or file holds a credential", async () => {
  const mod = await connected();
  const noisy = 'for i in $(seq 300); do echo "waiting for the package lock to be released"; done';
  writeFileSync(join(mod.sandbox.project, '../bin/pytest'), `#!/bin/sh\n${noisy}\n`, { mode: 0o755 });
  mod.book.cueSubagent([bash('ls'), answer('Nothing is wrong.')]);
  mod.book.cue([delegate('Investigate', 'Find the fault.'), bash('pytest'), answer('Built.')]);

  const { result } = await mod.claude('Build it.');

  expect([result, mod.api.refusals()]).toEqual(['Built.', []]);
  expect(lastOutput(mod.last()).length).toBeLessThan(1000);
  expect(mod.ledger.filter(({ conversationId }) => conversationId !== 'main')).toHaveLength(2);
  expect(mod.ledger.map(({ usage }) => usage)).toEqual(expect.arrayContaining(mod.turns().map(({ usage }) => usage)));
  expect(readFileSync(join(mod.sandbox.configDir, 'settings.json'), 'utf8')).not.toContain('BASE_URL');
  expect((await runIn(mod.sandbox, 'grep', ['-r', 'dummy', mod.dataDir])).stdout).toBe('');
});

test('a stopped service costs no turn, and is started again with no key in its environment', async () => {
  const mod = await connected();
  await mod.restart(async () => {
    onTestFinished(() => stopService(mod.dataDir));
    mod.book.cue(mod.work);
    expect((await mod.claude(PROMPT)).result).toBe('All are read.');
    const [session] = JSON.parse((await mod.plateau('sessions', '--json')).stdout);
    expect([session.calls, mod.summaries()]).toEqual([mod.work.length, []]);
    const { pid } = JSON.parse(readFileSync(join(mod.dataDir, 'service.json'), 'utf8'));
    if (process.platform === 'linux') expect(readFileSync(`/proc/${pid}/environ`, 'utf8')).not.toContain('dummy');
    await stopService(mod.dataDir);
  });
});

test('run --via mod changes no settings, and a session that goes through the proxy is counted once', async () => {
  const mod = await connected();
  mod.book.cue([bash('ls'), answer('Listed.')]);
  await runClaude(mod.sandbox, { prompt: 'List.', baseUrl: mod.url });
  expect(mod.ledger.map(({ via }) => via)).toEqual([undefined, undefined]);

  await mod.plateau('disconnect');
  mod.sandbox.env.ANTHROPIC_BASE_URL = mod.api.url;
  mod.book.cue([bash('ls'), answer('Listed again.')]);
  const run = readClaudeRun(await mod.plateau('run', '--via', 'mod', '--', ...claudeArguments({ prompt: 'List.' })));

  expect(run.result).toBe('Listed again.');
  expect(run.stderr).toMatch(/2 calls[^]*--via mod/);
  expect(existsSync(join(mod.sandbox.configDir, 'settings.json'))).toBe(false);
});

test.runIf(process.platform === 'linux')('under managed settings the mod stays idle, and says why', async () => {
  const mod = await connected();
  const policy = throwawayFolder({ 'managed-settings.json': '{ "cleanupPeriodDays": 20 }' });
  const managed = [
    'bwrap',
    '--dev-bind',
    '/',
    '/',
    '--die-with-parent',
    '--tmpfs',
    '/etc',
    '--ro-bind',
    policy,
    '/etc/claude-code',
  ];
  const terminal = await mod.open({ command: [...managed, CLAUDE_BINARY] });
  mod.book.cue(mod.work);
  await terminal.ask(PROMPT, 'All are read.');
  await terminal.type('/plateau-checkpoint');
  await terminal.shows('The mod is idle here');

  await expect.poll(() => mod.incidents).toMatchObject([{ kind: 'mod', message: expect.stringContaining('proxy') }]);
  expect(mod.summaries()).toEqual([]);
  const doctor = await runIn(mod.sandbox, managed[0], [
    ...managed.slice(1),
    ...cliCommand(),
    'doctor',
    '--data-dir',
    mod.dataDir,
  ]);
  expect(doctor.stdout).toMatch(/organisation manages[^]*--via proxy/);
});

test("behind a company's proxy, the mod sends that proxy nothing, and every call is counted", async () => {
  const mod = await connected();
  const strays = [];
  const company = createServer((request, response) => {
    if (!request.url.startsWith(`${mod.api.url}/`)) return (strays.push(request.url), response.writeHead(503).end());
    const { method, headers } = request;
    const pass = (reply) => reply.pipe(response.writeHead(reply.statusCode, reply.headers));
    request.pipe(forward(request.url, { method, headers }, pass));
  });
  await once(company.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void company.close());
  const url = `http://127.0.0.1:${(company.address() as AddressInfo).port}`;
  const env = { HTTP_PROXY: url, http_proxy: url, NO_PROXY: '', no_proxy: '' };
  mod.book.cue([bash('ls'), answer('Listed.')]);

  await runClaude(mod.sandbox, { prompt: 'List.', baseUrl: mod.api.url, env });

  expect([strays, mod.ledger.length]).toEqual([[], 2]);
});

test('a stranger on the path of the socket is told nothing', async () => {
  const mod = await connected();
  const heard = [];
  const socket = join(throwawayFolder(), 'mod');
  const stranger = createServer(({ method, headers }, response) => {
    heard.push({ method, token: headers.authorization });
    response.end('{}');
  });
  await once(stranger.listen(socket), 'listening');
  onTestFinished(() => void stranger.close());
  writeServiceFile(mod.dataDir, { ...readServiceFile(mod.dataDir), socket });
  mod.book.cue([answer('Hello.')]);

  expect((await mod.claude('Hello?')).result).toBe('Hello.');

  expect(new Set(heard.map((request) => JSON.stringify(request)))).toEqual(new Set(['{"method":"GET"}']));
});
