import { expect, test } from 'vitest';
import { analysisApi } from '../../shared/api/analysis.ts';
import { settingsApi } from '../../shared/api/settings.ts';
import { formatUsd } from '../../shared/format.ts';
import { writeFiles } from '../support/folders.ts';
import { TranscriptWriter } from '../support/transcripts.ts';
import { accessibilityFaults, expectText, startApp } from './harness.ts';

const PROMPT = '<img src=x onerror=alert(1)> Survey';

async function appWithTranscripts() {
  const app = await startApp();
  const session = new TranscriptWriter().prompt(PROMPT, 15, 200).pause().prompt('Go on', 10);
  writeFiles(app.env.CLAUDE_CONFIG_DIR, { 'projects/shop/a.jsonl': session.text(), 'projects/shop/b.jsonl': 'hello' });
  return app;
}

test("one click shows the user's own number, and another teaches the predictor", async () => {
  const app = await appWithTranscripts();
  const page = await app.open('/analysis');
  const main = page.getByRole('main');
  await page.getByRole('button', { name: 'Analyze' }).click();
  await expectText(main).toContain('These sessions cost');
  const { run } = await app.api.call(analysisApi.status);
  await expectText(main).toContain(formatUsd(run.analysis.total.savedUsd.auto));
  await expectText(page.getByRole('table', { name: 'By session' })).toContain(PROMPT);
  await expectText(page.getByRole('table', { name: 'Not read in full' })).toContain('b.jsonl Skipped: it is not');
  expect(await accessibilityFaults(page)).toEqual([]);

  await page.getByRole('button', { name: 'Compare Constant too' }).click();
  await page.getByRole('cell', { name: 'Constant' }).waitFor();
  await page.getByRole('button', { name: 'Teach the predictor' }).click();
  await page.getByRole('link', { name: 'See its accuracy' }).click();
  await expectText(main).toContain('2 from transcripts');
});

test('the report outlasts a mistyped run and a restart, and is marked once a setting has changed', async () => {
  const app = await appWithTranscripts();
  const page = await app.open('/analysis');
  await page.getByRole('button', { name: 'Analyze' }).click();
  await page.getByRole('button', { name: 'Analyze again' }).waitFor();
  await page.getByRole('textbox', { name: 'Folder of transcripts' }).fill('~/nowhere');
  await page.keyboard.press('Enter');
  await page.getByText('No session was found').waitFor();
  await app.service.close(0);
  await app.startAgain();
  await app.api.call(settingsApi.update, { level: 'careful' });
  await page.getByText('This report is out of date').waitFor();
  await expectText(page.getByRole('table', { name: 'By session' })).toContain(PROMPT);
});

test('the predictor can still be taught after a restart, and after another it is known to have been', async () => {
  const app = await appWithTranscripts();
  const page = await app.open('/analysis');
  await page.getByRole('button', { name: 'Analyze' }).click();
  await page.getByRole('button', { name: 'Teach the predictor' }).waitFor();
  async function restart(service) {
    await service.close(0);
    const next = await app.startAgain();
    await page.reload();
    return next;
  }

  const second = await restart(app.service);
  await page.getByRole('button', { name: 'Teach the predictor' }).click();
  await page.getByText('The predictor has learnt from 2 prompts').waitFor();
  await restart(second);
  await page.getByRole('link', { name: 'See its accuracy' }).click();
  await expectText(page.getByRole('main')).toContain('2 from transcripts');
});

test('a folder with no transcripts says so', async () => {
  const page = await (await startApp()).open('/analysis');
  await page.getByRole('textbox', { name: 'Folder of transcripts' }).fill('~/nowhere');
  await page.keyboard.press('Enter');
  await expectText(page.getByRole('alert')).toMatch(/No session was found in \/.*\/nowhere/);
});

test('a cancelled analysis leaves nothing to seed from, and the next one runs', async () => {
  const { api } = await appWithTranscripts();
  await api.call(analysisApi.start, {});
  await api.call(analysisApi.cancel);
  expect((await api.call(analysisApi.status)).run).toEqual({ state: 'idle' });
  await expect(api.call(analysisApi.seed)).rejects.toThrow('no finished analysis');
  await expect(api.call(analysisApi.start, { folder: 'relative' })).rejects.toThrow('full path');
  await api.call(analysisApi.start, {});
  await expect.poll(async () => (await api.call(analysisApi.status)).run.state).toBe('done');
});
