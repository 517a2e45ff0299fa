import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { connect, connectionStatus, disconnect } from '../../electron/service/connection/connections.ts';
import { readRoute } from '../../electron/instance/route.ts';
import { configuredGateway } from '../../electron/clients/claude/settings/routing.ts';
import { readConnected } from '../../electron/clients/claude/settings/connected.ts';
import { editSettings } from '../../electron/clients/claude/settings/edit.ts';
import { withLayer } from '../../electron/edits/layers.ts';
import { editFiles } from '../../electron/edits/record.ts';
import { readVariables } from '../../electron/clients/claude/settings/file.ts';
import { uninstall } from '../../electron/service/connection/uninstall.ts';
import { connectionApi } from '../../shared/api/connection.ts';
import { writeFiles } from '../support/folders.ts';
import { mockApi } from '../support/mock.ts';
import { hostService } from './hosted.ts';

const OWN = {
  model: 'opus',
  env: { EDITOR: 'vi', ENABLE_TOOL_SEARCH: 'false' },
  permissions: { allow: ['Bash(ls)'] },
  hooks: { SessionStart: [{ matcher: 'startup', hooks: [{ type: 'command', command: 'echo héllo' }] }] },
  statusLine: { type: 'command', command: 'my-line' },
};
const PRETTY = JSON.stringify(OWN, null, 2);
const naming = (url) => JSON.stringify({ env: { ANTHROPIC_BASE_URL: url } });
const withEnv = (where, env) => ({ ...where, env: { ...where.env, ...env } });

describe('connecting and disconnecting', () => {
  it("keeps the user's keys, variables, hooks and status line, and a private backup", async () => {
    const { where, settings, service, files } = await hostService(PRETTY);
    await connect(where);
    expect(settings()).toEqual({
      ...OWN,
      env: {
        ...OWN.env,
        ANTHROPIC_BASE_URL: service.proxyUrl,
        CLAUDE_CODE_GATEWAY_HINT_HEADERS: '1',
        CLAUDE_CODE_ENABLE_FINE_GRAINED_TOOL_STREAMING: '1',
      },
      hooks: {
        SessionStart: [...OWN.hooks.SessionStart, { hooks: [expect.objectContaining({ type: 'command' })] }],
        UserPromptSubmit: [{ hooks: [expect.objectContaining({ type: 'command' })] }],
      },
    });
    expect(fs.readFileSync(files.backup, 'utf8')).toBe(PRETTY);
    expect(fs.statSync(files.backup).mode & 0o777).toBe(0o600);
  });

  it.each([
    ['a BOM and CRLF', `\uFEFF${PRETTY.replaceAll('\n', '\r\n')}\r\n\r\n`],
    ['UTF-16', Buffer.from(`\uFEFF${PRETTY}`, 'utf16le')],
    ['nothing in it', ''],
    ['only white space', ' \n'],
    ['an empty object over two lines', '{\n}'],
    ['a null base URL', naming(null)],
  ])('restores a file with %s byte for byte, also after connecting twice', async (_, content) => {
    const { where, bytes, service, settingsPath, files } = await hostService(content);
    await connect(where);
    const connected = bytes();
    await connect(where);

    expect(bytes()).toEqual(connected);
    expect(readVariables(settingsPath).ANTHROPIC_BASE_URL).toBe(service.proxyUrl);
    expect(await disconnect(where)).toMatchObject({ outcome: 'restored' });
    expect(bytes()).toEqual(Buffer.from(content));
    expect(fs.existsSync(files.folder)).toBe(false);
  });

  it('writes through a symlink whose target is yet to be made, and leaves it so', async () => {
    const { where, settingsPath, settings, service } = await hostService(undefined);
    fs.symlinkSync('../dotfile.json', settingsPath);
    await connect(where);
    expect(settings().env.ANTHROPIC_BASE_URL).toBe(service.proxyUrl);
    await disconnect(where);
    expect([fs.readlinkSync(settingsPath), fs.existsSync(settingsPath)]).toEqual(['../dotfile.json', false]);
  });

  it('names a file that it cannot write, and changes nothing', async () => {
    const { where, bytes } = await hostService(PRETTY);
    fs.mkdirSync(join(where.dataDir, 'route.json'));
    await expect(connect(where)).rejects.toThrow(/^Cannot write .*route.json/);
    expect(bytes().toString()).toBe(PRETTY);
  });

  it('leaves no file where there was none', async () => {
    const { where, sandbox } = await hostService(undefined);
    await connect(where);
    await disconnect(where);
    expect(fs.readdirSync(sandbox.configDir)).toEqual([]);
    expect(await disconnect(where)).toMatchObject({ outcome: 'not-connected' });
  });

  it.each([
    ['symlink', (target, link) => fs.symlinkSync('../dotfile.json', link)],
    ['hard link', fs.linkSync],
  ])('writes through a %s, and keeps the mode', async (_, makeLink) => {
    const { where, sandbox, settingsPath } = await hostService(undefined);
    const target = join(sandbox.home, 'dotfile.json');
    fs.writeFileSync(target, PRETTY);
    fs.chmodSync(target, 0o664);
    makeLink(target, settingsPath);

    await connect(where);
    expect(fs.readFileSync(target, 'utf8')).toContain('ANTHROPIC_BASE_URL');
    await disconnect(where);

    expect(fs.readFileSync(target, 'utf8')).toBe(PRETTY);
    expect(fs.statSync(settingsPath)).toMatchObject({ ino: fs.statSync(target).ino, mode: 0o100664 });
  });

  it.each([
    ['a missing comma', '{\r\n  "a": 1\r\n  "b": 2\r\n}', 'line 3, column 3: comma expected'],
    ['a comment', '{\n  // mine\n}', 'line 2, column 3: no comments are allowed'],
    ['a trailing comma', '{"a": 1,}', 'line 1, column 9: a key is expected'],
    ['a list', '[]', 'the settings must be an object'],
    ['hooks of the wrong shape', '{"hooks": []}', 'line 1, column 11: "hooks" must be an object'],
    ['Latin-1', Buffer.from('{"a": "é"}', 'latin1'), 'line 1, column 8: the file must be saved as UTF-8'],
    ['big-endian UTF-16', Buffer.from('\uFEFF{}', 'utf16le').swap16(), 'column 1: the file must be saved as UTF-8'],
    ['endless nesting', `{"a":${'['.repeat(200_000)}`, 'nested too deeply'],
    ['a password in its URL', naming('https://me:hunter2@gateway.invalid'), 'no user name, password'],
  ])('refuses a file with %s, says where, and changes nothing', async (_, content, message) => {
    const { where, bytes, sandbox } = await hostService(content);
    await expect(connect(where)).rejects.toThrow(message);
    const status = await connectionStatus(where);
    expect(status).toMatchObject({ state: 'unreadable', problem: expect.stringContaining(message) });
    expect(JSON.stringify(status)).not.toContain('hunter2');
    expect(bytes()).toEqual(Buffer.from(content));
    expect(fs.readdirSync(sandbox.configDir)).toEqual(['settings.json']);
    expect(readRoute(where.dataDir, 'claude')).toBeUndefined();
  });

  it('keeps what was edited while connected, through a second connect too', async () => {
    const { where, settingsPath, bytes } = await hostService(PRETTY);
    const retype = (from, to) => fs.writeFileSync(settingsPath, bytes().toString().replace(from, to));
    await connect(where);
    retype('"opus"', '"haiku"');
    await connect(where);
    retype('"vi"', '"ed"');

    expect(await disconnect(where)).toMatchObject({ outcome: 'entries-removed' });
    expect(bytes().toString()).toBe(PRETTY.replace('"opus"', '"haiku"').replace('"vi"', '"ed"'));
  });

  it('does not write over a change made since it read the file', async () => {
    const { settingsPath, bytes, sandbox, where } = await hostService(PRETTY);
    const editing = editSettings(sandbox.configDir, (write) => {
      const { file } = readConnected(sandbox.configDir, where.dataDir);
      fs.writeFileSync(settingsPath, '{"new": true}');
      write(file, withLayer(file, { id: 'test', note: null }, [{ kind: 'value', path: ['ours'], value: 1 }]));
    });
    await expect(editing).rejects.toThrow('Another program changed');
    expect(bytes().toString()).toBe('{"new": true}');
    expect(fs.readdirSync(sandbox.configDir)).toEqual(['settings.json']);
  });

  it('neither disconnects nor deletes data while the settings are malformed', async () => {
    const { where, settingsPath, files } = await hostService(PRETTY);
    await connect(where);
    fs.appendFileSync(settingsPath, '}');
    await expect(disconnect(where)).rejects.toThrow(`${settingsPath} is not valid`);
    await expect(uninstall(where)).rejects.toThrow(`${settingsPath} is not valid`);
    expect([files.backup, join(where.dataDir, 'plateau.db')].every(fs.existsSync)).toBe(true);
  });

  it.each(['proxy', 'mod'])('still takes out the entries of the %s after its record was deleted', async (via) => {
    const { where, files, settings, sandbox, service } = await hostService('{"model": "opus"}');
    await connect(where, { via });
    for (const lost of [files.folder, editFiles(sandbox.configDir).record]) fs.rmSync(lost, { recursive: true });
    await disconnect(where);
    expect(settings().model).toBe('opus');
    expect(JSON.stringify(settings())).not.toMatch(new RegExp(`${service.proxyUrl}|hook.sh|plateau-mod`));
  });

  it('does not say that the settings are as they were, where it has kept an edit through a change of way', async () => {
    const { where, settingsPath, bytes } = await hostService(PRETTY);
    await connect(where);
    fs.writeFileSync(settingsPath, bytes().toString().replace('"opus"', '"haiku"'));
    await connect(where, { via: 'mod' });
    expect(await disconnect(where)).toMatchObject({ outcome: 'entries-removed' });
    expect(bytes().toString()).toBe(PRETTY.replace('"opus"', '"haiku"'));
  });

  it.each(['declined', 'deleted'])('leaves out a status line that was %s, also after changing ways', async (how) => {
    const { where, settings, settingsPath } = await hostService('{}');
    await connect(where, { statusLine: how !== 'declined' });
    if (how === 'deleted') fs.writeFileSync(settingsPath, JSON.stringify({ ...settings(), statusLine: undefined }));
    for (const via of ['mod', 'proxy']) await connect(where, { via });
    expect(settings()).not.toHaveProperty('statusLine');
    await connect(where, { statusLine: true });
    expect(settings()).toHaveProperty('statusLine');
  });

  it('holds the mod beside the proxy, through a repair, and takes out either or both', async () => {
    const { where, settings, bytes } = await hostService(PRETTY);
    const held = () => ['ANTHROPIC_BASE_URL', 'CLAUDE_CODE_PLUGIN_DIRS'].map((name) => name in settings().env);
    await connect(where, { modBesideProxy: true });
    await connect(where);
    expect(held()).toEqual([true, true]);
    expect(await connectionStatus(where)).toMatchObject({ state: 'connected', via: 'proxy' });
    await connect(where, { modBesideProxy: false });
    expect(held()).toEqual([true, false]);
    await connect(where, { modBesideProxy: true });
    await disconnect(where);
    expect(bytes().toString()).toBe(PRETTY);
  });

  it('edits a copy of a connected folder, and not its original', async () => {
    const { where, sandbox, bytes } = await hostService(PRETTY);
    await connect(where);
    const [connected, copy] = [bytes(), join(sandbox.home, 'copy')];
    fs.cpSync(sandbox.configDir, copy, { recursive: true });
    await disconnect(withEnv(where, { CLAUDE_CONFIG_DIR: copy }));
    expect([bytes(), fs.readFileSync(join(copy, 'settings.json'), 'utf8')]).toEqual([connected, PRETTY]);
  });

  it("exempts loopback from the user's proxy, and keeps their own exemptions on a second connect", async () => {
    const { where, settings } = await hostService('{}');
    const proxy = { HTTPS_PROXY: (await mockApi()).url };
    await connect(withEnv(where, { ...proxy, no_proxy: '.corp' }));
    await connect(withEnv(where, { ...proxy, ...settings().env }));
    expect(settings().env).toMatchObject({ NO_PROXY: '.corp,127.0.0.1', no_proxy: '.corp,127.0.0.1' });
  });
});

describe('an existing gateway', () => {
  it.each(['settings', 'shell'])('named in the %s becomes the upstream of the running service', async (place) => {
    const hosted = await hostService((url) => (place === 'settings' ? naming(`${url}/v`) : '{}'), {
      upstream: undefined,
    });
    const gateway = `${hosted.api.url}/v`;
    const before = hosted.bytes();
    await connect(place === 'shell' ? withEnv(hosted.where, { ANTHROPIC_BASE_URL: gateway }) : hosted.where);
    // As from inside a connected session.
    await connect(withEnv(hosted.where, hosted.settings().env));

    expect(hosted.service.upstream()).toBe(gateway);
    expect(configuredGateway(hosted.where)).toBe(gateway);
    expect(Object.keys(hosted.settings().env)).toEqual(['ANTHROPIC_BASE_URL', 'CLAUDE_CODE_GATEWAY_HINT_HEADERS']);
    await disconnect(hosted.where);
    expect(hosted.bytes()).toEqual(before);
    expect(hosted.service.upstream()).toBe(gateway);
  });

  it('is never replaced by another upstream that the service was given', async () => {
    const gateway = await mockApi();
    const { where, bytes } = await hostService(naming(gateway.url));
    await expect(connect(where)).rejects.toThrow(`Claude Code uses ${gateway.url}, but Plateau forwards to`);
    expect(bytes().toString()).toBe(naming(gateway.url));
    expect(readRoute(where.dataDir, 'claude')).toBeUndefined();
  });

  it("is not shared with a second account's configuration", async () => {
    const { where, sandbox } = await hostService(naming, { upstream: undefined });
    await connect(where);
    const second = withEnv(where, { CLAUDE_CONFIG_DIR: join(sandbox.home, 'second') });
    await expect(connect(second)).rejects.toThrow('its own --data-dir');
  });
});

describe('uninstalling', () => {
  it("restores a folder far away that loads the mod, which another folder's disconnect has left working", async () => {
    const { where, sandbox } = await hostService(PRETTY);
    const far = withEnv(where, { CLAUDE_CONFIG_DIR: join(sandbox.home, 'accounts/work') });
    for (const each of [where, far]) await connect(each, { via: 'mod' });
    await disconnect(where);
    expect(await connectionStatus(far)).toMatchObject({ state: 'connected', via: 'mod' });
    await uninstall(where);
    expect(fs.readdirSync(far.env.CLAUDE_CONFIG_DIR)).toEqual([]);
  });

  it('restores every connected configuration, and deletes only what Plateau wrote', async () => {
    const { where, sandbox, bytes, service } = await hostService(PRETTY);
    const secondDir = join(sandbox.home, 'second');
    await connect(where);
    await connect(withEnv(where, { CLAUDE_CONFIG_DIR: secondDir }), { upstream: service.upstream() });
    fs.writeFileSync(join(where.dataDir, 'thesis.txt'), 'mine');
    fs.mkdirSync(join(where.dataDir, 'saved'), { recursive: true });

    expect(await uninstall(where)).toMatchObject({ kept: [join(where.dataDir, 'thesis.txt')] });

    await service.closed;
    expect(bytes().toString()).toBe(PRETTY);
    expect(fs.readdirSync(secondDir)).toEqual([]);
    expect(fs.readdirSync(where.dataDir)).toEqual(['thesis.txt']);
  });

  it("leaves the user's own files and folders of names like those that it uses, and takes its entries out of them", async () => {
    const { where, service } = await hostService(PRETTY);
    const theirs = ['app/page.tsx', 'experiments/notes.md', 'runtime/main.go', 'saved/game.dat'];
    const lookalikes = ['plateau.db.bak', 'service.log.1'];
    const ours = [
      'plateau.db.damaged-2026-01-02T030405-2-wal',
      'route.json.12.tmp',
      'experiments/2026-01-02-ab12/experiment.json',
      'plateau-profile/Cookies',
      'saved/0123abcd/record.md',
    ];
    writeFiles(where.dataDir, Object.fromEntries([...theirs, ...lookalikes, ...ours].map((name) => [name, 'text'])));

    await uninstall(where);

    await service.closed;
    const left = fs.readdirSync(where.dataDir, { recursive: true, encoding: 'utf8' }).sort();
    expect(left).toEqual([...lookalikes, ...theirs.flatMap((name) => [dirname(name), name])].sort());
  });

  it('touches nothing in a folder that was never its own', async () => {
    const { where, sandbox } = await hostService(PRETTY);
    fs.mkdirSync(join(sandbox.project, 'app'));
    expect(await uninstall({ ...where, dataDir: sandbox.project })).toMatchObject({ removed: [] });
    await connect(where);
    await expect(uninstall({ ...where, dataDir: sandbox.project })).rejects.toThrow(`the Plateau in ${where.dataDir}`);
    expect(fs.readdirSync(sandbox.project)).toEqual(['app']);
  });
});

describe('the control API', () => {
  it('says what will change and what it costs, then connects, disconnects and uninstalls', async () => {
    const { control, bytes, service, where } = await hostService('{}');
    const { state, changes, caveats } = await control.call(connectionApi.status);
    expect(state).toBe('disconnected');
    expect(changes[0]).toMatchObject({ key: 'env.ANTHROPIC_BASE_URL', value: service.proxyUrl, replaces: null });
    expect(JSON.stringify(caveats)).toMatch(/Remote Control.*terms restrict/);

    const clicks = [control.call(connectionApi.connect), control.call(connectionApi.connect)];
    for (const status of await Promise.all(clicks)) expect(status).toMatchObject({ state: 'connected', changes: [] });
    expect(await control.call(connectionApi.disconnect)).toMatchObject({ outcome: 'restored' });
    await control.call(connectionApi.connect, { statusLine: false });
    expect(bytes().toString()).not.toContain('statusLine');
    expect(await control.call(connectionApi.uninstall)).toMatchObject({ removed: [where.dataDir] });

    await service.closed;
    expect(bytes().toString()).toBe('{}');
    expect(fs.existsSync(where.dataDir)).toBe(false);
  });

  it('changes nothing from the demo', async () => {
    const { control, bytes } = await hostService('{}', { demo: true });
    await expect(control.call(connectionApi.connect)).rejects.toMatchObject({ status: 409 });
    await expect(control.call(connectionApi.uninstall)).rejects.toMatchObject({ status: 409 });
    expect(bytes().toString()).toBe('{}');
  });
});
