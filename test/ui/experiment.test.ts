import { exec } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { claimExperiment, listExperiments } from '../../electron/store/experiments.ts';
import { sessionsApi } from '../../shared/api/sessions.ts';
import { experimentApi } from '../../shared/api/experiment.ts';
import { dataApi } from '../../shared/api/settings.ts';
import { storeSampleExperiment } from '../experiment/sample.ts';
import { throwawayFolder } from '../support/folders.ts';
import { bareEnv, plateau } from '../support/service.ts';
import { accessibilityFaults, expectText, startApp } from './harness.ts';

const MARKUP = '</script><img src=x onerror="document.title=1"><!--';

test('the page follows an experiment, replays any pair, saves it and deletes it', async () => {
  const { service, api, open } = await startApp();
  const page = await open('/experiment');
  await page.getByText('No experiment has been run yet').waitFor();
  storeSampleExperiment(service.dataDir, MARKUP);
  await api.call(experimentApi.announce, undefined);

  await page.getByText('Mock run: a script played the model').waitFor();
  await expectText(page.getByRole('table', { name: 'Totals by tier' }).getByRole('row').last()).toMatch(
    /Allauto5\/5.*\d \(\d\.\d\d×\) 0\.\d\d–1\.00/,
  );
  const plot = page.getByRole('region', { name: 'Where projection starts to pay' });
  await expect.poll(() => plot.locator('.recharts-scatter-symbol').count()).toBe(10);
  await plot.getByText('Raw input').click();
  await expect.poll(() => plot.locator('.recharts-scatter-symbol').count()).toBe(33);

  await page.getByRole('button', { name: 'Replay t4_btree, constant' }).click();
  const replay = page.getByRole('region', { name: 'Call by call' });
  await expectText(replay).toMatch(
    /full22.2Kconstant10.5K.*failed, 7\/8 checks.*Refetch.*Failed: splits on the way down/,
  );
  await replay.getByRole('slider').fill('2');
  await expectText(replay).toContain('full2.4Kconstant2.8K');
  await replay.getByRole('button', { name: 'Play' }).click();
  await expectText(replay).toContain('Call 24 of 24');
  await expectText(replay).toContain(MARKUP);
  expect(await accessibilityFaults(page)).toEqual([]);

  const saving = page.waitForEvent('download');
  await page.getByRole('button', { name: 'Save as JSON' }).click();
  expect(JSON.parse(readFileSync(await (await saving).path(), 'utf8')).runs).toHaveLength(15);
  const savingPage = page.waitForEvent('download');
  await page.getByRole('button', { name: 'Save as a web page' }).click();
  expect(readFileSync(await (await savingPage).path(), 'utf8')).toMatch(/^<!doctype html>.*"t4_btree"/s);
  await page.getByRole('button', { name: 'Delete…' }).click();
  await page.getByRole('button', { name: 'Delete', exact: true }).click();
  await page.getByText('No experiment has been run yet').waitFor();
  expect(listExperiments(service.dataDir)).toEqual([]);
});

test('a command that the page offers runs as it is, on this data folder, with no `plateau` on the PATH', async () => {
  const { service, open } = await startApp();
  const command = await (await open('/experiment')).locator('code', { hasText: '--dry-run' }).textContent();
  expect(command).toContain(`--data-dir ${service.dataDir}`);
  const env = { ...bareEnv(), PATH: `${dirname(process.execPath)}:/usr/bin:/bin` };
  expect((await promisify(exec)(command, { env })).stdout).toMatch(/\$\d/);
});

test("the HTML report is one file that fetches nothing, and keeps the model's words as text", async () => {
  const dataDir = throwawayFolder();
  const file = join(dataDir, 'copy.html');
  storeSampleExperiment(dataDir, MARKUP);
  expect((await plateau(['experiment', '--report', '--html', file, '--data-dir', dataDir])).code).toBe(0);

  const page = await (await startApp()).open('/experiment');
  await page.goto(pathToFileURL(file).href);
  await expectText(page.getByRole('region', { name: 'Call by call' })).toContain(MARKUP);
  expect(await page.title()).toMatch(/^Mock experiment/);
  expect(await page.evaluate("performance.getEntriesByType('resource').length")).toBe(0);
  expect(await accessibilityFaults(page)).toEqual([]);
});

test('"delete my data" takes the experiments and nothing beside them', async () => {
  const { service, api } = await startApp();
  storeSampleExperiment(service.dataDir);
  await expect(api.call(experimentApi.remove, { id: '..' })).rejects.toThrow('no such experiment');
  mkdirSync(join(service.dataDir, 'experiments', 'my own'));
  await api.call(dataApi.deleteAll, { confirm: true });
  expect(readdirSync(join(service.dataDir, 'experiments'))).toEqual(['my own']);
});

test('while an experiment runs, "delete my data" is refused and deletes nothing', async () => {
  const app = await startApp();
  const { sessionId } = await app.session('Say hello', []);
  const claim = claimExperiment(storeSampleExperiment(app.service.dataDir));
  await expect(app.api.call(dataApi.deleteAll, { confirm: true })).rejects.toThrow(
    'is running, so nothing was deleted',
  );
  expect((await app.api.call(sessionsApi.get, { sessionId })).session.calls).toBe(1);
  claim.release();
  expect(await app.api.call(dataApi.deleteAll, { confirm: true })).toEqual({ sessions: 1 });
});
