import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, onTestFinished, test } from 'vitest';
import { createClient } from '../../../shared/api/client.ts';
import { overviewApi } from '../../../shared/api/overview.ts';
import { formatProject, savedShare } from '../../../shared/format.ts';
import { throwawayFolder } from '../../../test/support/folders.ts';
import { cleanUp, plateau, spawnCli } from '../../../test/support/service.ts';
import { PACE_MS, startDemo } from './demo.ts';
import { claimDemoFolder } from './folder.ts';

afterEach(cleanUp);

test('the long sample is cut within its first minute and saves, and the short one is left alone', async () => {
  const calls = [];
  const demo = await startDemo({ dataDir: throwawayFolder(), onCall: (call) => calls.push(call) });
  onTestFinished(() => demo.close());

  await demo.play(0);

  const overview = await createClient({ url: demo.service.controlUrl, token: demo.service.token }).call(
    overviewApi.get,
  );
  const [shop, weather] = overview.live.toSorted((a, b) => b.calls - a.calls);
  expect([shop, weather].map(({ project }) => formatProject(project))).toEqual(['shop-api', 'weather-station']);
  expect(overview).toMatchObject({ status: { demo: true }, meters: { fiveHour: { utilization: expect.any(Number) } } });
  expect(calls.filter(({ status }) => status !== 200)).toEqual([]);
  expect(new Set(calls.map(({ conversationId }) => conversationId)).size).toBe(2);
  const shopCalls = calls.filter(({ sessionId }) => sessionId === shop.id);
  expect(shopCalls.slice(0, 60_000 / PACE_MS).some(({ decision }) => decision.action === 'cut')).toBe(true);
  expect(savedShare(shop)).toBeGreaterThan(0.1);
  expect(shop.contextTokens).toBeLessThan(shop.baselineContextTokens * 0.8);
  expect(weather.checkpoints).toBe(0);
});

test('the command prints its address, and leaves nothing behind when it is interrupted', async () => {
  const [home, temporary] = [throwawayFolder(), throwawayFolder()];
  const env = { HOME: home, TMPDIR: temporary, PLATEAU_DATA_DIR: join(home, 'real') };
  const { output, kill } = spawnCli(['demo', '--json'], { env });
  await expect.poll(() => output.stdout).toContain('\n');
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
