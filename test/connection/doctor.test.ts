import fs from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { connect, refreshConnections } from '../../electron/service/connection/connections.ts';
import { diagnose } from '../../electron/service/connection/diagnose.ts';
import { connectionApi } from '../../shared/api/connection.ts';
import { writeFiles } from '../support/folders.ts';
import { hostService } from './hosted.ts';
import { occupy } from './machine.ts';

async function connected() {
  const hosted = await hostService('{}');
  await connect(hosted.where);
  return hosted;
}

const complaints = async (where) => (await diagnose(where)).checks.filter(({ status }) => status !== 'ok');

function retype(file, from, to) {
  fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace(from, to));
}

function inProject(name, settings) {
  return ({ sandbox }) => writeFiles(sandbox.project, { [`.claude/${name}`]: settings });
}

function withClient(script) {
  return ({ sandbox, where }) => {
    fs.writeFileSync(join(sandbox.home, 'claude'), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    where.env.PATH = sandbox.home;
  };
}

it('finds nothing wrong with a fresh connection, and sends the upstream no credential', async () => {
  const { control, api } = await connected();
  const { healthy, checks } = await control.call(connectionApi.doctor);
  expect(healthy).toBe(true);
  expect(checks.map(({ id, status }) => `${id} ${status}`)).toEqual(
    ['port', 'settings', 'overrides', 'hook', 'upstream', 'database', 'client'].map((id) => `${id} ok`),
  );
  expect(api.received.flatMap(({ headers }) => [headers['x-api-key'], headers.authorization])).toEqual([
    undefined,
    undefined,
  ]);
});

it.each([
  [
    'another program on the port',
    async ({ service }) => {
      await service.close(0);
      await occupy(service.port);
    },
    ['port', 'failed', /in use by another program/, /--port/],
  ],
  [
    'a base URL removed by hand',
    ({ settingsPath }) => retype(settingsPath, 'ANTHROPIC_BASE_URL', 'OTHER'),
    ['settings', 'failed', /base URL/, /plateau disconnect/],
  ],
  [
    "a project's own base URL, without showing its password",
    inProject('settings.local.json', '{"env":{"ANTHROPIC_BASE_URL":"https://me:secret@gateway.invalid"}}'),
    ['overrides', 'failed', /settings.local.json sets ANTHROPIC_BASE_URL to https:\/\/gateway.invalid,/, /plateau run/],
  ],
  [
    'malformed project settings',
    inProject('settings.json', '{,}'),
    ['overrides', 'warning', /line 1, column 2/, /ignores/],
  ],
  [
    'another provider',
    ({ where }) => (where.env.CLAUDE_CODE_USE_BEDROCK = '1'),
    ['overrides', 'failed', /BEDROCK is set in the environment/, /Unset/],
  ],
  [
    'a gateway set in the shell since connecting',
    ({ where, api }) => (where.env.ANTHROPIC_BASE_URL = `${api.url}/new`),
    ['overrides', 'warning', /calls do not go there/, /--upstream/],
  ],
  [
    'a proxy set since connecting',
    ({ where, api }) => (where.env.HTTPS_PROXY = api.url),
    ['overrides', 'failed', /proxy is set/, /plateau connect/],
  ],
  [
    'hooks turned off',
    inProject('settings.json', '{"disableAllHooks":true}'),
    ['hook', 'warning', /disableAllHooks/, /plateau serve/],
  ],
  ['an upstream that is down', ({ api }) => api.close(), ['upstream', 'failed', /was refused/, /Check your network/]],
  [
    'a damaged database',
    async ({ service, where }) => {
      await service.close(0);
      fs.writeFileSync(join(where.dataDir, 'plateau.db'), 'not a database'.repeat(100));
    },
    ['database', 'failed', /is damaged/, /sets it aside/],
  ],
  ['an old client', withClient('echo "2.1.99 (Claude Code)"'), ['client', 'warning', /2.1.99 is old/, /claude update/]],
  ['no client', withClient('exit 127'), ['client', 'warning', /no version/, /Install/]],
])('reports %s, with its fix', async (_, spoil, [id, status, finding, fix]) => {
  const hosted = await connected();
  await Promise.resolve(spoil(hosted));
  expect(await complaints(hosted.where)).toEqual([
    { client: 'claude', id, status, finding: expect.stringMatching(finding), fix: expect.stringMatching(fix) },
  ]);
});

it('reports a hook that starts a copy of Plateau which has moved, until the service has started again', async () => {
  const { files, where } = await connected();
  retype(files.hook, /^launcher=.*/m, `launcher='/Applications/Bob'\\''s.app'`);
  expect(await complaints(where)).toMatchObject([{ id: 'hook', finding: expect.stringContaining("/Bob's.app") }]);
  await refreshConnections(where.env, where.dataDir, expect.unreachable);
  expect(await complaints(where)).toEqual([]);
});
