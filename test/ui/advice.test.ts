import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { settingsApi } from '../../shared/api/settings.ts';
import { writeFiles } from '../support/folders.ts';
import { pastWork } from '../support/transcripts.ts';
import { expectText, startApp } from './harness.ts';

test('advice shows its change first, applies it, and takes it back', async () => {
  const app = await startApp();
  const own = '{ "model": "claude-opus-4-6" }';
  writeFiles(app.env.CLAUDE_CONFIG_DIR, { 'settings.json': own, ...pastWork({ model: 'claude-opus-4-6' }) });
  const stored = () => readFileSync(join(app.env.CLAUDE_CONFIG_DIR, 'settings.json'), 'utf8');
  const page = await app.open('/advice');

  await page.getByRole('button', { name: 'Apply: Use Opus 5.6' }).click();
  await expectText(page.getByRole('dialog')).toContain('(now "claude-opus-4-6")');
  expect(stored()).toBe(own);
  await page.getByRole('dialog').getByRole('button', { name: 'Apply' }).dblclick();
  await expect.poll(stored).toContain('claude-opus-5-6');
  await page.getByRole('button', { name: 'Undo' }).dblclick();
  await expect.poll(stored).toBe(own);
  await page.getByRole('button', { name: 'Apply: Use Opus 5.6' }).waitFor();
  expect(await page.getByRole('alert').count()).toBe(0);

  await page.getByRole('switch', { name: 'Run the trial' }).click();
  await expect.poll(() => app.api.call(settingsApi.get)).toMatchObject({ trial: true });
});
