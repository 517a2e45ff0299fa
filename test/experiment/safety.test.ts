import { closeSync, constants, existsSync, openSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { useTool } from '../../electron/lab/experiment/agents/tools.ts';
import { Budget } from '../../electron/lab/experiment/budget.ts';
import { openCallFilter } from '../../electron/lab/experiment/call-filter.ts';
import { NO_SANDBOX, openSandbox } from '../../electron/lab/experiment/sandbox/sandbox.ts';
import { inSeatbelt } from '../../electron/lab/experiment/sandbox/seatbelt.ts';
import { createWorkspace } from '../../electron/lab/experiment/sandbox/workspace.ts';
import { copiedFolder } from '../../electron/install/installation.ts';
import { bash, read, write } from '../../electron/lab/mock/steps.ts';
import { throwawayFolder } from '../support/folders.ts';
import { mockApi } from '../support/mock.ts';
import { API_KEY, sandbox, setUp } from './lab.ts';

const PRIVATE = 'words from outside the project';
const A_CHECK = join(copiedFolder('tasks'), 't2_lru_cache/checks/lru.test.js');

function bench(commandSeconds = 60, used = sandbox) {
  const workspace = createWorkspace(new Map([['inside.txt', Buffer.from('inside')]]));
  onTestFinished(workspace.remove);
  const outside = throwawayFolder({ 'private.txt': PRIVATE });
  const saved = throwawayFolder({ 'output.txt': 'saved' });
  const use = (name: string, input: object) =>
    useTool(
      { id: 'call', name, input },
      { workspace, sandbox: used, saved, commandSeconds, signal: new AbortController().signal },
    );
  return { workspace, outside, saved, use, run: (command: string) => use('run_command', { command }) };
}

/** Where there is no sandbox, checks that the user is told so, and says what goes untested. */
async function lacksSandbox(untested: string) {
  if (sandbox !== NO_SANDBOX) return false;
  console.warn(`This machine has no usable sandbox, so this was not checked: ${untested}.`);
  await expect(openSandbox([])).rejects.toThrow('--no-sandbox');
  return true;
}

describe('the file tools', () => {
  test('work inside the project, and read what the proxy saved', async () => {
    const { use, saved, workspace } = bench();
    symlinkSync('inside.txt', join(workspace.project, 'link'));
    await use('write_file', { path: 'new/deep.txt', content: 'a longer text' });
    await use('write_file', { path: join(workspace.project, 'new/deep.txt'), content: 'short' });
    const reads = await Promise.all(
      ['new/../new/deep.txt', 'link', join(saved, 'output.txt')].map((path) => use('read_file', { path })),
    );
    expect(reads.map(({ content }) => content)).toEqual(['short', 'inside', 'saved']);
  });

  test('cannot leave it, by a path or by any kind of link', async () => {
    const { use, outside, saved, workspace } = bench();
    const links = {
      file: join(outside, 'private.txt'),
      folder: outside,
      dangling: join(outside, 'new.txt'),
      nowhere: join(outside, 'new'),
    };
    for (const [name, target] of Object.entries(links)) symlinkSync(target, join(workspace.project, name));
    for (const path of [
      links.file,
      '../home/a',
      '../project-2/a',
      'file',
      'folder/private.txt',
      'folder/new/a',
      'dangling',
      'nowhere/a',
      'a\0b',
    ]) {
      expect(await use('read_file', { path }), path).toMatchObject({ is_error: true });
      expect(await use('write_file', { path, content: 'changed' }), path).toMatchObject({ is_error: true });
    }
    expect(await use('write_file', { path: join(saved, 'output.txt'), content: '' })).toMatchObject({ is_error: true });
    expect([readFileSync(links.file, 'utf8'), existsSync(links.dangling), existsSync(links.nowhere)]).toEqual([
      PRIVATE,
      false,
      false,
    ]);
  });

  test('refuse a pipe, a huge file and a malformed call', async () => {
    const { use, run } = bench();
    await run('mkfifo pipe; head -c 300000 /dev/zero > huge');
    expect((await use('read_file', { path: 'pipe' })).content).toContain('not a plain file');
    expect((await use('read_file', { path: 'huge' })).content).toContain('over 256 KB');
    expect(await use('write_file', { path: 'a' })).toMatchObject({
      is_error: true,
      content: expect.stringContaining('content'),
    });
    expect((await use('constructor', {})).content).toContain('no tool named');
  });
});

describe.each([...new Set([sandbox, NO_SANDBOX])])('a command in $name', (used) => {
  test('has an environment built from nothing, and reports its failure', async () => {
    const { content, is_error } = await bench(60, used).run('env | cut -d= -f1; exit 3');
    const [status, ...names] = (content as string).trim().split('\n');
    expect([is_error, status]).toEqual([true, 'Exit code 3']);
    expect(names.filter((name) => !/^(PATH|HOME|TMPDIR|LANG|NO_COLOR|PWD|SHLVL|_+|__CF.*)$/.test(name))).toEqual([]);
  });

  test('is stopped if it prints without end, and its output is cut', async () => {
    const { content } = await bench(60, used).run('yes');
    expect(content).toMatch(/^Stopped for printing too much[\s\S]*characters left out/);
    expect(content?.length).toBeLessThan(31_000);
  });

  test('takes what it started in the background with it', async () => {
    const { run, workspace } = bench(60, used);
    await run('mkfifo held; exec 3<>held; sleep 600 &');
    // A pipe can be opened like this only while some process still holds its other end.
    const open = () => closeSync(openSync(join(workspace.project, 'held'), constants.O_WRONLY | constants.O_NONBLOCK));
    await vi.waitFor(() => expect(open).toThrow('ENXIO'), 30_000);
  });
});

test('in the sandbox a command sees no other file, no check and no server', async () => {
  if (await lacksSandbox('that commands are confined')) return;
  const { run, outside, saved } = bench();
  const server = await mockApi();
  for (const command of [
    `cat '${outside}/private.txt'`,
    `cat '${A_CHECK}'`,
    `echo > '${saved}/output.txt'`,
    `node -e "fetch('${server.url}')"`,
  ]) {
    expect(await run(command), command).toMatchObject({ is_error: true });
  }
  await run(`mkdir -p '${outside}'; echo changed > '${outside}/private.txt'`);
  expect([readFileSync(join(outside, 'private.txt'), 'utf8'), server.received]).toEqual([PRIVATE, []]);
  expect((await run(`cat inside.txt '${saved}/output.txt'`)).content).toBe('insidesaved');
});

test('a hidden folder stays hidden inside one that is readable', async () => {
  if (await lacksSandbox('that installed checks are hidden')) return;
  const installed = throwawayFolder({ 'program.txt': 'seen', 'tasks/check.txt': PRIVATE });
  const hiding = await openSandbox([join(installed, 'tasks')]);
  const { output } = await hiding.run(
    bench().workspace,
    ['cat', `${installed}/program.txt`, `${installed}/tasks/check.txt`],
    { seconds: 60, keep: 1000, readOnly: [installed] },
  );
  expect([output.includes('seen'), output.includes(PRIVATE)]).toEqual([true, false]);
});

test.each([...new Set([sandbox, NO_SANDBOX])])(
  "in $name Claude Code's file tools stay in the project, and it never has the key",
  async (used) => {
    const outside = throwawayFolder({ 'private.txt': PRIVATE });
    const moves = [
      bash(`ln -s '${outside}' link; env`),
      read('link/private.txt'),
      read(join(outside, 'private.txt')),
      write('link/new.txt', 'changed'),
    ];
    if (used !== NO_SANDBOX) moves.push(bash(`cat '${outside}/private.txt' '${A_CHECK}'`));
    const { mock, runner } = await setUp({ agent: 'claude', play: () => () => moves.shift() ?? { text: 'Done.' } });
    expect((await runner({ sandbox: used })).halt).toBeUndefined();
    const seen = mock.calls().at(-1)?.raw.toString();
    expect(seen).toContain('CLAUDE_CONFIG_DIR=');
    for (const secret of [PRIVATE, API_KEY, 'LruCache']) expect(seen).not.toContain(secret);
    expect(existsSync(join(outside, 'new.txt'))).toBe(false);
  },
);

test('the filter passes only priced model calls that carry its key and fit the cap', async () => {
  const behind = await mockApi();
  const filter = await openCallFilter({
    proxyUrl: behind.url,
    socket: join(throwawayFolder(), 'filter'),
    budget: new Budget(1, 0),
    admit: () => true,
    onOverBudget() {},
  });
  onTestFinished(() => filter.close());
  const call = { model: 'claude-haiku-5-5', max_tokens: 10, messages: [{ role: 'user', content: 'Hello' }] };
  const post = async (path: string, body: unknown, key = filter.key) =>
    (await fetch(filter.url + path, { method: 'POST', headers: { 'x-api-key': key }, body: JSON.stringify(body) }))
      .status;

  expect(await post('/v1/messages', call, 'another')).toBe(401);
  expect(await post('/v1/messages/batches', call)).toBe(403);
  expect(await post('/v1/messages', { ...call, model: 'unlisted' })).toBe(403);
  expect(await post('/v1/messages', { ...call, max_tokens: 1e7 })).toBe(403);
  for (const body of [undefined, [], { ...call, max_tokens: -1e9 }, { ...call, messages: [null] }])
    expect(await post('/v1/messages', body)).toBe(400);
  expect(behind.received).toEqual([]);
  expect(await post('/v1/messages', call)).toBe(200);
});

test("macOS's profile denies by default, and takes paths only as parameters", () => {
  const project = '/work") (allow default) ("';
  const argv = inSeatbelt(['true'], { cwd: project, writable: [project], readOnly: [], hidden: ['/tasks'] });
  const profile = argv[argv.indexOf('-p') + 1];
  const parameterOf = (path: string) => argv.findLast((argument) => argument.endsWith(`=${path}`))?.split('=')[0];
  expect(profile).toContain('(deny default)');
  expect(profile).toContain('(deny process-info-pidinfo)');
  expect(profile).not.toMatch(/allow default|network/);
  expect(profile).toContain(`(allow file-write* (subpath (param "${parameterOf(project)}")))`);
  expect(profile.split('\n').at(-1)).toBe(`(deny file-read* (subpath (param "${parameterOf('/tasks')}")))`);
});

test('with no sandbox the user must opt in', async () => {
  await expect(openSandbox([], 'freebsd')).rejects.toThrow('--no-sandbox');
  const foreign = process.platform === 'darwin' ? 'linux' : 'darwin';
  await expect(openSandbox([], foreign)).rejects.toThrow(/is missing or cannot run here.*--no-sandbox/);
});
