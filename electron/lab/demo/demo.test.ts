import { adviceApi } from '../../../shared/api/advice.ts';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, onTestFinished, test } from 'vitest';
import { createClient } from '../../../shared/api/client.ts';
import { overviewApi } from '../../../shared/api/overview.ts';
import { formatProject, savedShare } from '../../../shared/format.ts';
import { throwawayFolder } from '../../../test/support/folders.ts';
import { cleanUp, plateau, spawnCli } from '../../../test/support/service.ts';
import { startDemo } from './demo.ts';
import { claimDemoFolder } from './folder.ts';

afterEach(cleanUp);

test('it opens on live sessions of both clients, whose long ones are cut and save, on plans of known size', async () => {
  const calls = [];
  const demo = await startDemo({ dataDir: throwawayFolder(), onCall: (call) => calls.push(call) });
  onTestFinished(() => demo.close());
  const control = createClient({ url: demo.service.controlUrl, token: demo.service.token });
  const overview = () => control.call(overviewApi.get);
  let opening: ReturnType<typeof overview>;

  await demo.playEarlierDays();
  await demo.play(1, () => void (opening = overview()));

  const { live, accounts, status, incidents } = await overview();
  const [shop, office, weather] = live.toSorted((a, b) => b.calls - a.calls);
  expect((await opening).live.map(({ project, client }) => `${formatProject(project)} ${client}`).sort()).toEqual([
    'back-office codex',
    'handbook codex',
    'shop-api claude',
    'weather-station claude',
  ]);
  expect([status.demo, incidents, calls.filter((call) => call.status !== 200)]).toEqual([true, [], []]);
  expect(calls.some(({ conversationId }) => conversationId !== 'main')).toBe(true);
  for (const session of [shop, office]) {
    expect(savedShare(session)).toBeGreaterThan(0.1);
    expect(session.contextTokens).toBeLessThan(session.baselineContextTokens * 0.8);
  }
  expect(live.map(({ plan }) => plan.limits.length)).toEqual([2, 2, 2, 2]);
  expect(accounts.map(({ client }) => client).sort()).toEqual(['claude', 'codex']);
  expect(weather.checkpoints).toBe(0);
  expect((await control.call(adviceApi.report, { project: null, client: 'claude' })).advice).not.toEqual([]);
});

test('the command prints its address, and leaves nothing behind when it is interrupted', async () => {
  const [home, temporary] = [throwawayFolder(), throwawayFolder()];
  const env = { HOME: home, TMPDIR: temporary, PLATEAU_DATA_DIR: join(home, 'real') };
  const { output, kill } = spawnCli(['demo', '--json'], { env });
  await expect.poll(() => output.stdout, { timeout: 100_000 }).toContain('\n');
  const { url, dataDir } = JSON.parse(output.stdout);
  expect([url.startsWith('http://127.0.0.1:'), dataDir.startsWith(temporary)]).toEqual([true, true]);

  expect(await kill('SIGINT')).toMatchObject({ code: 0, stderr: '' });
  expect([readdirSync(home), readdirSync(temporary)]).toEqual([[], []]);
});

test('a folder that holds other data is refused and left as it was', async () => {
  const folder = throwawayFolder({ 'plateau.db': 'real' });
  const { code, stderr } = await plateau(['demo', '--no-open', '--data-dir', folder]);

  expect([code, readdirSync(folder)]).toEqual([1, ['plateau.db']]);
  expect(stderr).toContain('Name a new or empty folder');
});

test('a named folder is labelled, kept, and accepted again', () => {
  const folder = join(throwawayFolder(), 'new');
  claimDemoFolder(folder).release();

  expect(readdirSync(claimDemoFolder(folder).path)).toEqual(['DEMO.txt']);
});
