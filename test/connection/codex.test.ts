// The real Codex through connecting, a dead service and leaving.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { listenOnLoopback } from '../../electron/lab/mock/listen.ts';
import { answer } from '../../electron/lab/mock/responses/script.ts';
import { sendJson } from '../../electron/proxy/refusal.ts';
import { codexArguments, DUMMY_ACCOUNT, openCodex, readCodexRun, runCodex } from '../support/codex.ts';
import { isRunning } from '../support/processes.ts';
import { turnedAway } from '../support/offline.ts';
import { createCodexMachine } from './codex-machine.ts';
import { occupy } from './machine.ts';

async function trustTheHook(machine) {
  const terminal = await openCodex(machine.sandbox, [], 'Hooks need review');
  await terminal.press('Down');
  await terminal.shows(/› 2\. Trust all/);
  await terminal.press('Enter');
  await terminal.shows(/GPT-.* · /i);
  return terminal;
}

const hookCheck = async (machine) =>
  JSON.parse((await machine.plateau(['doctor', '--json'])).stdout).checks.find(({ id }) => id === 'hook');

it('starts a dead service from the trusted hook, revives it after a crash, and leaves the open session working', async () => {
  const machine = await createCodexMachine();
  const original = machine.config();
  expect((await machine.connect()).stdout).toContain('Codex will ask you to trust a hook');
  expect(await hookCheck(machine)).toMatchObject({ client: 'codex', status: 'warning' });
  await machine.killService();

  const terminal = await trustTheHook(machine);
  machine.book.cue([answer('It was started.')]);
  await terminal.ask('First.', 'It was started.');
  expect(await hookCheck(machine)).toMatchObject({ status: 'ok' });

  await machine.killService();
  machine.book.cue([answer('It was revived.')]);
  await terminal.ask('Second.', 'It was revived.');
  expect(await machine.sessions()).toContainEqual(expect.objectContaining({ client: 'codex', firstPrompt: 'First.' }));

  const left = JSON.parse((await machine.plateau(['disconnect', '--json'])).stdout);
  expect(left).toMatchObject({ client: 'codex' });
  // Codex keeps its own notes of the tips that it has shown.
  expect(machine.config().replace(/\n\[tui[^]*/, '')).toBe(original);
  expect([machine.files.hooks, machine.files.folder].filter(existsSync)).toEqual([]);
  machine.book.cue([answer('It still works.')]);
  await terminal.ask('Third.', 'It still works.');
  expect(new Set(machine.api.calls().map(({ url }) => url))).toEqual(new Set(['/team/v1/responses']));
}, 240_000);

it('keeps an open session working through an uninstall, on its own gateway', async () => {
  const machine = await createCodexMachine();
  await machine.connect();
  const terminal = await trustTheHook(machine);
  machine.book.cue([answer('Before.')]);
  await terminal.ask('First.', 'Before.');

  expect(await machine.plateau(['uninstall', '--yes'])).toMatchObject({ code: 0 });
  const { pid } = await (await fetch(`http://127.0.0.1:${machine.port}/_plateau/health`)).json();
  onTestFinished(() => {
    if (isRunning(pid)) process.kill(pid, 'SIGKILL');
  });
  machine.book.cue([answer('Afterwards.')]);
  await terminal.ask('Second.', 'Afterwards.');

  expect(machine.config()).toContain(`openai_base_url = "${machine.upstream}"`);
  expect(existsSync(machine.dataDir)).toBe(false);
});

it('stops the turn, and says why, where another program has the port', async () => {
  const machine = await createCodexMachine();
  await machine.connect();
  const terminal = await trustTheHook(machine);
  await machine.killService();
  await occupy(machine.port);

  await terminal.type('Go.');

  await terminal.shows(`Port ${machine.port} is in use by another program`);
});

it('runs one session with no file changed, past the `-c` and the profile that the user gives', async () => {
  const machine = await createCodexMachine();
  const original = machine.config();
  writeFileSync(join(machine.sandbox.codexHome, 'work.config.toml'), `openai_base_url = "${machine.api.url}/work"\n`);
  const run = async (args) => {
    machine.book.cue([answer('Done.')]);
    const words = ['run', '--client', 'codex', '--port', `${machine.port}`, '--', ...codexArguments('Go.', args)];
    const finished = readCodexRun(await machine.plateau(words));
    expect(finished).toMatchObject({ code: 0, result: 'Done.' });
    expect(finished.stderr).toContain(`-- resume ${finished.threadId}`);
  };

  await run(['-c', 'model_reasoning_effort=low']);
  await run(['-p', 'work']);
  await run(['-p', 'work', `--config=openai_base_url=${machine.api.url}/flag`]);

  const paths = machine.api.calls().map(({ url }) => url);
  expect(paths).toEqual(['/team/v1/responses', '/work/responses', '/flag/responses']);
  expect(machine.config()).toBe(original);
});

it("keeps calls meant for Plateau away from the user's network proxy", async () => {
  const machine = await createCodexMachine();
  const asked = [];
  const proxy = await listenOnLoopback(
    undefined,
    async ({ url }, response) => sendJson(response, { url: asked.push(url) }, 403),
    (response) => response.destroy(),
  );
  onTestFinished(proxy.close);
  const env = { HTTP_PROXY: proxy.url, HTTPS_PROXY: proxy.url, NO_PROXY: 'corp.example' };
  writeFileSync(machine.files.variables, '# Mine\r\nOTHER=1');
  await machine.connect({ env });

  machine.book.cue([answer('Done.')]);
  const finished = await runCodex({ ...machine.sandbox, env: { ...machine.sandbox.env, ...env } }, 'Go.');
  await machine.plateau(['disconnect']);

  expect(finished).toMatchObject({ code: 0, result: 'Done.' });
  expect([...asked, ...turnedAway].filter((url) => url.includes(`:${machine.port}`))).toEqual([]);
  expect(readFileSync(machine.files.variables, 'utf8')).toBe('# Mine\r\nOTHER=1');
});

it('declines a workspace with data residency, also one that gains it after connecting', async () => {
  const routing = { workspace_backend_origin: 'https://chatgpt.com', account_routing_override: 'us' };
  const backend = await listenOnLoopback(
    undefined,
    async ({ url }, response) =>
      sendJson(response, url.endsWith('/accounts/check') ? { accounts: [{ id: DUMMY_ACCOUNT, ...routing }] } : {}),
    (response) => response.destroy(),
  );
  onTestFinished(backend.close);
  const machine = await createCodexMachine({ ownUrl: false, login: 'workspace', accountBackend: backend.url });
  const original = machine.config();

  const refused = await machine.tryToConnect();
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('has data residency') });
  expect([machine.config(), await machine.service()]).toEqual([original, undefined]);

  routing.account_routing_override = 'NO_CONSTRAINT';
  await machine.connect();
  expect((await machine.runHook()).stdout).toBe('');

  routing.account_routing_override = 'us';
  expect(JSON.parse((await machine.runHook()).stdout)).toMatchObject({
    continue: false,
    stopReason: expect.stringContaining('has data residency'),
  });
});

it.each([
  ['their own base URL', true],
  ['no base URL', false],
])('gives the user back %s once Plateau has been deleted', async (_name, ownUrl) => {
  const machine = await createCodexMachine({ ownUrl });
  await machine.connect();
  await machine.killService();
  const script = readFileSync(machine.files.script, 'utf8');
  writeFileSync(machine.files.script, script.replace(/^launcher=.*/m, 'launcher=/no/longer/there'));

  expect(JSON.parse((await machine.runHook()).stdout).stopReason).toContain('Exit Codex and start it again');

  expect(machine.config().trim()).toBe(readFileSync(machine.files.backup, 'utf8').trim());
  expect((await machine.runHook()).stdout).toBe('');
});
