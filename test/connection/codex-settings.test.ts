// Codex's settings through connecting and leaving, with the service in this process and no client.
import fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { setCleared } from '../../electron/clients/codex/connection/cleared.ts';
import { refusalOfCall, refusalOfSettings } from '../../electron/clients/codex/connection/refusals.ts';
import { settingOf, settingsLevels } from '../../electron/clients/codex/settings/levels.ts';
import { codexFiles } from '../../electron/clients/codex/settings/locations.ts';
import { startService } from '../../electron/service/service.ts';
import { connect, connectionStatus, disconnect } from '../../electron/service/connection/connections.ts';
import { diagnose } from '../../electron/service/connection/diagnose.ts';
import { uninstall } from '../../electron/service/connection/uninstall.ts';
import { connectionApi } from '../../shared/api/connection.ts';
import { throwawayFolder, writeFiles } from '../support/folders.ts';
import { responsesMock } from '../support/mock.ts';
import { unsharedPort } from '../support/ports.ts';
import { hostService } from './hosted.ts';

const OWN = '# Mine\nmodel = "gpt-6.2-sol"\n\n[tui]\nanimations = false\n';

/** `config` is the file, or gives it for the mock's URL. Connecting names the mock unless the file does. */
async function hostCodex(config: unknown = OWN, hooks?: string) {
  const hosted = await hostService();
  const [openai, port] = [await responsesMock(), await unsharedPort()];
  const files = codexFiles(join(hosted.sandbox.home, '.codex'));
  const isOwnUrl = typeof config === 'function';
  fs.mkdirSync(join(files.config, '..'));
  if (config !== null) fs.writeFileSync(files.config, isOwnUrl ? config(openai.url) : config);
  if (hooks) fs.writeFileSync(files.hooks, hooks);
  const wish = { client: 'codex', port, upstream: isOwnUrl ? undefined : openai.url };
  return {
    ...hosted,
    openai,
    port,
    files,
    connect: () => connect(hosted.where, wish),
    disconnect: () => disconnect(hosted.where, 'codex'),
    status: () => connectionStatus(hosted.where, { client: 'codex' }),
    config: () => fs.readFileSync(files.config, 'utf8'),
    /** Every file in Codex's folder, with its bytes. */
    snapshot() {
      const found = fs.readdirSync(join(files.config, '..'), { recursive: true, withFileTypes: true });
      return found.map((each) => [
        each.name,
        each.isFile() && fs.readFileSync(join(each.parentPath, each.name), 'hex'),
      ]);
    },
    call: () => fetch(`http://127.0.0.1:${port}/v1/models`, { headers: { authorization: 'Bearer for-the-gateway' } }),
  };
}

it.each([
  ['no file', null],
  ['an empty file', ''],
  ['comments and tables', OWN],
  ['a BOM, CRLF and no last line break', `\uFEFF${OWN.trim().replaceAll('\n', '\r\n')}`],
  ['a base URL of their own', (url) => `openai_base_url='${url}/team'  # The gateway\n${OWN}`],
])('connects, twice, and gives back %s byte for byte', async (_name, config) => {
  const codex = await hostCodex(config, '{"hooks":{"SessionStart":[{"hooks":[{"command":"mine"}]}]}}');
  const before = codex.snapshot();

  await codex.connect();
  await codex.connect();

  expect(await codex.status()).toMatchObject({ state: 'connected', changes: [] });
  expect(await codex.disconnect()).toMatchObject({ client: 'codex', outcome: 'restored' });
  expect(codex.snapshot()).toEqual(before);
});

it("takes out Codex's note of trust with the hook, and keeps what else has changed", async () => {
  const codex = await hostCodex();
  const note = `\n[hooks.state]\n\n[hooks.state."${codex.files.hooks}:session_start:0:0"]\ntrusted_hash = "sha256:1"\n`;
  await codex.connect();
  fs.appendFileSync(codex.files.config, note);
  await codex.connect();
  expect(codex.config()).toContain('trusted_hash');
  expect(await codex.disconnect()).toMatchObject({ outcome: 'restored' });
  expect(codex.config()).toBe(OWN);

  await codex.connect();
  fs.appendFileSync(codex.files.config, `${note}\n[notice]\nseen = true\n`);
  expect(await codex.disconnect()).toMatchObject({ outcome: 'entries-removed' });
  expect(codex.config()).toBe(`${OWN}\n[notice]\nseen = true\n`);
});

it('leaves no config.toml where there was none, although Codex has noted its trust there', async () => {
  const codex = await hostCodex(null);
  await codex.connect();
  fs.appendFileSync(
    codex.files.config,
    `\n[hooks.state."${codex.files.hooks}:session_start:0:0"]\ntrusted_hash = "1"\n`,
  );
  await codex.connect();

  expect(await codex.disconnect()).toMatchObject({ outcome: 'restored' });
  expect(codex.snapshot()).toEqual([]);
});

describe('changes nothing, and names the cause', () => {
  it.each([
    ['invalid TOML', 'model = "a\n', undefined, /config\.toml is not valid: .*line 1/],
    ['UTF-16', Buffer.from(`\uFEFF${OWN}`, 'utf16le'), undefined, /must be saved as UTF-8/],
    ['invalid hooks', OWN, '{"hooks": ', /hooks\.json is not valid/],
    ['a provider of their own', 'model_provider = "azure"\n', undefined, /chooses the provider "azure"/],
    ['a base URL that is none', () => 'openai_base_url = "ftp://me:secret@x"\n', undefined, /URL in openai_base_url/],
  ])('for %s', async (_name, config, hooks, message) => {
    const codex = await hostCodex(config, hooks);
    const before = codex.snapshot();
    const { problem, refusal } = await codex.status();

    await expect(codex.connect()).rejects.toThrow(message);
    await uninstall(codex.where);

    expect(problem ?? refusal).toMatch(message);
    expect(problem ?? refusal).not.toContain('secret');
    expect(codex.snapshot()).toEqual(before);
  });

  it.each(['config', 'hooks'])('where its %s file is read-only', async (name) => {
    const codex = await hostCodex(OWN, '{}');
    fs.chmodSync(codex.files[name], 0o444);
    const before = codex.snapshot();

    await expect(codex.connect()).rejects.toThrow(`Cannot write to ${codex.files[name]} (it is read-only)`);

    expect(codex.snapshot()).toEqual(before);
    expect(await codex.status()).toMatchObject({ state: 'disconnected' });
  });
});

it('takes the address out although hooks.json has since been broken', async () => {
  const codex = await hostCodex();
  await codex.connect();
  fs.appendFileSync(codex.files.hooks, ',');

  await expect(codex.disconnect()).rejects.toThrow('hooks.json is not valid');

  expect(codex.config()).toBe(OWN);
});

it('finds its entries again, and the gateway, after the record was deleted', async () => {
  const codex = await hostCodex((url) => `openai_base_url = "${url}/team"\n`);
  const before = codex.config();
  await codex.connect();
  fs.rmSync(join(codex.files.config, '../plateau-edits.json'));

  expect(await codex.disconnect()).toMatchObject({ outcome: 'entries-removed' });

  expect(codex.config()).toBe(before);
});

it("sends an open session to the user's gateway after a disconnect and a take-over, and none to Claude's upstream", async () => {
  const codex = await hostCodex((url) => `openai_base_url = "${url}/team"\n`);
  await codex.connect();
  await codex.call();
  await codex.disconnect();
  await codex.call();
  const next = await startService({ dataDir: codex.where.dataDir, env: codex.where.env, takeOver: true });
  await codex.call().finally(() => next.close(0));

  expect(codex.openai.received.map(({ url }) => url)).toEqual(['/team/models', '/team/models', '/team/models']);
  expect(codex.api.received).toEqual([]);
});

it('uninstalls from both clients', async () => {
  const codex = await hostCodex();
  await connect(codex.where);
  await codex.connect();

  const { disconnections } = await uninstall(codex.where);

  expect(disconnections).toMatchObject([
    { client: 'claude', outcome: 'restored' },
    { client: 'codex', outcome: 'restored' },
  ]);
  expect(codex.snapshot().map(([name]) => name)).toEqual(['config.toml']);
});

describe('someone with one client never meets the other', () => {
  it('with only Claude Code', async () => {
    const { where, control, service, sandbox } = await hostService('{}');
    await connect(where);

    const seen = [await control.call(connectionApi.clients), await diagnose(where), await uninstall(where)];

    expect(JSON.stringify(seen)).not.toMatch(/codex/i);
    expect([service.codexPort, fs.existsSync(join(sandbox.home, '.codex'))]).toEqual([undefined, false]);
  });

  it('with only Codex', async () => {
    const codex = await hostCodex();
    fs.rmSync(join(codex.sandbox.home, '../bin/claude'));
    fs.writeFileSync(codex.files.login, '{"OPENAI_API_KEY":"sk-dummy"}');
    await codex.connect();

    const clients = await codex.control.call(connectionApi.clients);
    const seen = [clients, await diagnose(codex.where), await uninstall(codex.where)];

    expect(clients).toMatchObject([{ client: 'codex', found: true, login: 'key', status: { state: 'connected' } }]);
    expect(JSON.stringify(seen)).not.toMatch(/claude|anthropic|sk-dummy/i);
  });
});

it("heeds the system's settings, and declines where an administrator's outrank Plateau's", () => {
  const [home, systemFolder] = [throwawayFolder(), throwawayFolder()];
  writeFiles(systemFolder, { 'config.toml': 'openai_base_url = "http://127.0.0.1:9/system"' });
  expect(settingOf(settingsLevels(home, { systemFolder }), 'openai_base_url').value).toBe('http://127.0.0.1:9/system');
  expect(refusalOfSettings(settingsLevels(home, { systemFolder }))).toBeUndefined();

  writeFiles(systemFolder, { 'managed_config.toml': 'openai_base_url = "http://127.0.0.1:9/managed"' });
  expect(refusalOfSettings(settingsLevels(home, { systemFolder }))).toContain('Ask your administrator');
});

it("turns away a workspace's calls until Codex has said that it has no data residency", () => {
  const dataDir = throwawayFolder();
  const headersOf = (plan) => {
    const claims = JSON.stringify({ 'https://api.openai.com/auth': { chatgpt_plan_type: plan } });
    return { 'chatgpt-account-id': 'team', authorization: `Bearer a.${Buffer.from(claims).toString('base64url')}.c` };
  };
  expect(refusalOfCall(headersOf('pro'), dataDir)).toBeUndefined();
  expect(refusalOfCall(headersOf('enterprise'), dataDir)).toContain('data residency');

  setCleared(dataDir, 'team', true);
  expect(refusalOfCall(headersOf('enterprise'), dataDir)).toBeUndefined();
});
