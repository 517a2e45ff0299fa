import { bash } from '../../electron/lab/mock/steps.ts';
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { afterEach, describe, expect, test } from 'vitest';
import { findService } from '../../electron/instance/discovery.ts';
import { createClient } from '../../shared/api/client.ts';
import { overviewApi } from '../../shared/api/overview.ts';
import { dataApi } from '../../shared/api/settings.ts';
import { readAll, sources } from '../support/chores.ts';
import { answerInFull, bareUpstream, ENDING, OPENING, send } from '../support/http.ts';
import { cleanUp, onCleanUp, plateau, spawnService, startTestService } from '../support/service.ts';
import { blocksIn, rewritesIn } from '../support/shown.ts';
import { startStage } from '../support/stage.ts';

afterEach(cleanUp);

/** Root ignores file modes unless it gives that power up. */
const BOUND_BY_MODES = process.getuid?.() === 0 ? ['setpriv', '--bounding-set=-dac_override', '--inh-caps=-all'] : [];

/** A stopped service's folder, with one call in it. */
async function usedFolder() {
  const { url: upstream } = await bareUpstream(answerInFull);
  const service = await startTestService({ upstream });
  await send(service.proxyUrl);
  await service.close();
  return { upstream, dataDir: service.dataDir, file: join(service.dataDir, 'plateau.db') };
}

async function expectCallsToPass({ proxyUrl }: { proxyUrl: string }, count = 2) {
  for (let call = 0; call < count; call++) expect((await send(proxyUrl)).text).toBe(OPENING + ENDING);
}

/** With all stored calls and not today's, as a test may run across midnight. */
async function overview({ controlUrl, token }: { controlUrl: string; token: string }) {
  const api = createClient({ url: controlUrl, token });
  return { ...(await api.call(overviewApi.get)), stored: await api.call(dataApi.summary) };
}

function setAsideIn(dataDir: string) {
  return readdirSync(dataDir).filter((name) => /\.damaged-[\dT-]+$/.test(name));
}

describe('calls go through and the user is told, with a database that is', () => {
  test('locked: its calls are recorded once the lock has gone', async () => {
    const { file, ...folder } = await usedFolder();
    const service = await startTestService(folder);
    const other = new Sqlite(file).exec('BEGIN EXCLUSIVE');
    onCleanUp(() => other.close());
    await expectCallsToPass(service, 3);
    expect((await overview(service)).status.trouble).toMatch(/Another program has locked .*Close that program/);
    other.exec('ROLLBACK');
    await expect.poll(() => overview(service)).toMatchObject({ status: { trouble: null }, stored: { calls: 4 } });
    expect(service.incidents.filter(({ kind }) => kind === 'storage')).toHaveLength(1);
  });

  test('locked even to readers from the start', async () => {
    const { file, ...folder } = await usedFolder();
    const other = new Sqlite(file).exec('PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE');
    const service = await startTestService(folder);
    await expectCallsToPass(service);
    expect((await overview(service)).status.trouble).toContain('locked');
    other.close();
    await expect.poll(() => overview(service)).toMatchObject({ status: { trouble: null }, stored: { calls: 3 } });
  });

  test('read-only: its calls are recorded once it is writable', async () => {
    const { file, ...folder } = await usedFolder();
    chmodSync(file, 0o400);
    const service = await spawnService({ ...folder, wrapper: BOUND_BY_MODES });
    await expectCallsToPass(service);
    await expect.poll(() => service.output.stderr).toMatch(/Cannot write to .*plateau\.db.*Make both writable/);
    chmodSync(file, 0o600);
    await expect.poll(() => overview(service)).toMatchObject({ status: { trouble: null }, stored: { calls: 3 } });
  });

  test('in a folder that cannot be written to', async () => {
    const { upstream, dataDir } = await usedFolder();
    const { port } = JSON.parse(readFileSync(join(dataDir, 'service.json'), 'utf8'));
    chmodSync(dataDir, 0o500);
    onCleanUp(() => chmodSync(dataDir, 0o700));
    const service = await spawnService({ upstream, dataDir, port, wrapper: BOUND_BY_MODES });
    await expectCallsToPass(service);
    expect(service.output.stderr).toMatch(/it or its folder is read-only.*--data-dir/);
  });

  test('out of room: what was recorded stays whole', async () => {
    const { file, ...folder } = await usedFolder();
    const service = await spawnService({ ...folder, wrapper: ['sh', '-c', 'ulimit -f 400; exec "$@"', 'sh'] });
    await expectCallsToPass(service, 30);
    expect((await overview(service)).status.trouble).toMatch(/free space|Free some space/);
    await service.kill();
    const database = new Sqlite(file);
    onCleanUp(() => database.close());
    expect(database.pragma('integrity_check', { simple: true })).toBe('ok');
    expect(database.prepare('SELECT count(*) FROM calls').pluck().get()).toBeGreaterThan(1);
  });

  test('not a database at all: each such file is set aside under a name of its own', async () => {
    const { file, ...folder } = await usedFolder();
    const contents = ['first '.repeat(999), 'second '.repeat(999)];
    for (const content of contents) {
      writeFileSync(file, content);
      const service = await startTestService(folder);
      await expectCallsToPass(service);
      const { incidents, stored } = await overview(service);
      expect(incidents).toMatchObject([{ kind: 'storage', message: expect.stringContaining('set aside as') }]);
      expect(stored.calls).toBe(2);
      await service.close();
    }
    expect(setAsideIn(folder.dataDir).map((name) => readFileSync(join(folder.dataDir, name), 'utf8'))).toEqual(
      contents,
    );
  });

  test('damaged deep inside: it is set aside as it was, and no later call is lost', async () => {
    const { file, ...folder } = await usedFolder();
    const database = new Sqlite(file);
    const page = database.prepare("SELECT rootpage FROM sqlite_schema WHERE name = 'calls'").pluck().get();
    database.close();
    const damaged = readFileSync(file).fill(0xff, (page - 1) * 4096, page * 4096);
    writeFileSync(file, damaged);
    const service = await startTestService(folder);
    await expectCallsToPass(service);
    expect(await overview(service)).toMatchObject({ stored: { calls: 2 }, status: { trouble: null } });
    expect(service.incidents).toContainEqual(expect.objectContaining({ message: expect.stringContaining('damaged') }));
    expect(readFileSync(join(folder.dataDir, setAsideIn(folder.dataDir)[0])).equals(damaged)).toBe(true);
  });

  test.each([
    ['deleted', 'plateau.db'],
    ['deleted with its whole folder', '.'],
  ])('%s: a new one takes the calls from then on', async (_, name) => {
    const { file: _file, ...folder } = await usedFolder();
    const service = await startTestService(folder);
    rmSync(join(folder.dataDir, name), { recursive: true });
    await expectCallsToPass(service);
    expect(service.incidents).toMatchObject([{ kind: 'storage', message: expect.stringContaining('was deleted') }]);
    expect((await overview(service)).stored.calls).toBe(2);
    expect(await findService(folder.dataDir)).toMatchObject({ port: service.port });
  });

  test('from a newer version: it is refused and left untouched, by the service and by commands', async () => {
    const { file, ...folder } = await usedFolder();
    new Sqlite(file).exec('PRAGMA user_version = 9999').close();
    const before = readFileSync(file);
    const service = await startTestService(folder);
    await expectCallsToPass(service);
    expect((await overview(service)).status.trouble).toMatch(/newer version of Plateau.*Update Plateau/);
    await service.close();
    const listed = await plateau(['sessions', '--data-dir', folder.dataDir]);
    expect(listed).toMatchObject({ code: 1, stderr: expect.stringContaining('newer version') });
    expect(readFileSync(file).equals(before)).toBe(true);
    expect(setAsideIn(folder.dataDir)).toEqual([]);
  });
});

test.each([
  ['locked', (file: string) => new Sqlite(file).exec('BEGIN EXCLUSIVE')],
  ['deleted', (file: string) => rmSync(file)],
])('a projected session carries on, with its thinking and its cache, when the database is %s', async (_, spoil) => {
  const stage = await startStage({ settings: { strategy: 'project' } });
  const files = sources('module', 12, 2000);
  const client = stage.client({ files });
  const reads = readAll(client.options.project, files);
  await stage.turn(client, 'Study the modules.', reads.slice(0, 8));
  const callsBefore = stage.api.calls().length;
  expect(stage.cuts()).not.toEqual([]);

  const lock = spoil(join(stage.dataDir, 'plateau.db'));
  onCleanUp(() => lock?.close());
  await stage.turn(client, 'And the rest.', reads.slice(8));
  expect(stage.api.refusals()).toEqual([]);
  expect(rewritesIn(stage.api.calls().slice(callsBefore - 1))).toEqual([]);
  expect(stage.incidents.map(({ kind }) => kind)).toEqual(['storage']);
});

test('entering auto mode while the database is locked still shows the safety check every command', async () => {
  const stage = await startStage({ settings: { strategy: 'constant' } });
  const client = stage.client({ tools: { Bash: () => ({ content: sources('f', 1, 9000)['f0.js'] }) } });
  const commands = Array.from({ length: 12 }, (_, step) => `./deploy ${step}`);
  const shown = () => blocksIn(stage.last()).flatMap(({ input }) => input?.command ?? []);
  await stage.turn(client, 'Deploy.', commands.map(bash));
  expect(shown()).not.toContain(commands[0]);

  const lock = new Sqlite(join(stage.dataDir, 'plateau.db')).exec('BEGIN EXCLUSIVE');
  onCleanUp(() => lock.close());
  client.options.autoMode = true;
  for (const prompt of ['Carry on by yourself.', 'And again.']) {
    await stage.turn(client, prompt);
    expect(shown()).toEqual(commands);
  }
});
