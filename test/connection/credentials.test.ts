import { execSync } from 'node:child_process';
import { dirname, join, relative } from 'node:path';
import { describe, expect, it } from 'vitest';
import { settingsLevels } from '../../electron/clients/claude/settings/levels.ts';
import { ownBaseUrl } from '../../electron/clients/claude/settings/routing.ts';
import { cliCommand } from '../../electron/install/installation.ts';
import { answer } from '../../electron/lab/mock/steps.ts';
import { claudeArguments, createSandbox, runClaude, runIn } from '../support/claude.ts';
import { throwawayFolder, writeFiles } from '../support/folders.ts';
import { mockApi } from '../support/mock.ts';
import { createMachine, occupy, pause } from './machine.ts';

const LOCAL = '.claude/settings.local.json';
const REPOSITORY =
  'mkdir -p repo/sub/deep home/sub && git init -q home && cd repo && git init -q && ' +
  'git -c user.name=u -c user.email=u@example.test commit -q --allow-empty -m one && ' +
  'git worktree add -q ../tree && mkdir ../tree/sub && git init -q sub/inner';

describe('the base URL that Plateau finds', () => {
  it.each([
    ['repo/sub', [`repo/${LOCAL}`, `repo/sub/${LOCAL}`]],
    ['repo/sub', [`repo/sub/${LOCAL}`, 'repo/sub/.claude/settings.json']],
    ['repo/sub/deep', ['repo/.claude/settings.json', `repo/sub/${LOCAL}`]],
    ['repo/sub/inner', [`repo/${LOCAL}`]],
    ['tree', [`tree/${LOCAL}`, `repo/${LOCAL}`]],
    ['tree/sub', [`tree/${LOCAL}`]],
    ['home/sub', [`home/${LOCAL}`]],
    ['repo', ['home/.claude/.claude.json']],
    ['repo', ['home/.claude/.claude.json', 'home/.claude/settings.json']],
    ['repo', [`repo/${LOCAL}`, 'home/.claude/settings.json'], ['user']],
    ['repo', ['home/.claude/.claude.json', 'home/.claude/settings.json'], ['project']],
  ])('is the one that the client uses in %s, given %j', async (folder, files, ...[sources]) => {
    const [sandbox, api] = [createSandbox(), await mockApi()];
    const root = dirname(sandbox.home);
    execSync(REPOSITORY, { cwd: root, env: sandbox.env });
    const naming = (index) => JSON.stringify({ env: { ANTHROPIC_BASE_URL: `${api.url}/file${index}` } });
    writeFiles(root, Object.fromEntries(files.map((file, index) => [file, naming(index)])));
    const [cwd, baseUrl] = [join(root, folder), `${api.url}/shell`];
    const env = { ...sandbox.env, ANTHROPIC_BASE_URL: baseUrl };

    const found = ownBaseUrl({ env, cwd, sources, dataDir: join(root, 'data') });
    const args = sources ? ['--setting-sources', sources.join()] : [];
    await runClaude({ ...sandbox, project: cwd }, { prompt: 'Go.', baseUrl, args });

    expect(api.url + api.calls()[0].url).toBe(`${found}/v1/messages?beta=true`);
  });

  it("comes from an organisation's profiles first, then its drop-in files from last to first", () => {
    const names = ['10-a.json', '20-b.json', '.hidden.json', 'notes.txt'];
    const folder = throwawayFolder(Object.fromEntries(names.map((name) => [`managed-settings.d/${name}`, '{}'])));
    const levels = settingsLevels({ env: { HOME: folder }, cwd: folder, sources: [] }, { folder, preferences: folder });
    expect(levels.map(({ file }) => relative(folder, file))).toEqual([
      expect.stringMatching(/.\/com\.anthropic\.claudecode\.plist$/),
      'com.anthropic.claudecode.plist',
      'managed-settings.d/20-b.json',
      'managed-settings.d/10-a.json',
      'managed-settings.json',
      '.claude.json',
    ]);
  });
});

describe('a session that is started for another gateway', () => {
  it('is stopped while connected, with a fix that works', async () => {
    const [machine, other] = [await createMachine(), await mockApi()];
    await machine.connect();

    const stopped = await machine.claude({ baseUrl: other.url });
    expect(stopped.stdout).toContain('`plateau run`');
    const [program, ...words] = cliCommand();
    const run = [...words, 'run', '--data-dir', machine.dataDir, '--', ...claudeArguments({ prompt: 'Go.' })];
    await runIn(machine.sandbox, program, run, { ANTHROPIC_BASE_URL: other.url });

    expect([machine.api.calls().length, other.calls().length]).toEqual([0, 1]);
    expect(await machine.claude({ baseUrl: `${machine.api.url}/` })).toMatchObject({ result: 'Done.' });
  });

  it.each([
    ['the settings outranked its URL anyway', (url) => JSON.stringify({ env: { ANTHROPIC_BASE_URL: url } }), false],
    ['the user replaced that very URL on connecting', '{}', true],
  ])('goes ahead where %s', async (_, settings, isInShell) => {
    const [machine, other] = [await createMachine({ settings }), await mockApi()];
    await machine.connect(undefined, { env: isInShell ? { ANTHROPIC_BASE_URL: other.url } : {} });
    expect(await machine.claude({ baseUrl: other.url })).toMatchObject({ result: 'Done.' });
  });

  it('holds up connecting for as long as it is open', async () => {
    const [machine, other] = [await createMachine(), await mockApi()];
    const held = pause(answer('Done.'));
    machine.playbook.cue([held.step]);
    const session = machine.claude({ baseUrl: machine.api.url });
    await held.reached;

    const refused = await machine.plateau(['connect', '--yes', '--port', `${machine.port}`, '--upstream', other.url]);
    held.resume();
    await session;

    expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('End that session') });
    await machine.connect(['--upstream', other.url]);
  });
});

it("gives no key to another program on Plateau's port", async () => {
  const machine = await createMachine();
  await machine.connect();
  await machine.killService();
  const keys = await occupy(machine.port);

  expect((await machine.claude()).stdout).toContain('plateau connect --port');
  expect(keys).toEqual([]);
});
