import { expect, test } from 'vitest';
import { writeFiles } from '../support/folders.ts';
import { RolloutWriter } from '../support/rollouts.ts';
import { TranscriptWriter } from '../support/transcripts.ts';
import { accessibilityFaults, expectText, startApp } from './harness.ts';

test('past work and advice each show one client at a time', async () => {
  const app = await startApp();
  writeFiles(app.env.CLAUDE_CONFIG_DIR, { 'projects/shop/a.jsonl': new TranscriptWriter().prompt('Fix it', 3).text() });
  for (const name of ['a', 'b', 'c']) {
    const rollout = new RolloutWriter().prompt('Survey the shop', 100, 2000);
    writeFiles(app.env.HOME, { [`.codex/sessions/${name}.jsonl`]: rollout.text() });
  }
  const page = await app.open('/analysis');
  const sessions = page.getByRole('table', { name: 'By session' });

  await page.getByRole('button', { name: 'Analyze' }).click();
  await expectText(sessions).toContain('Survey the shop');
  await expectText(page.getByRole('main')).not.toMatch(/Fix it|through the mod/);
  expect(await accessibilityFaults(page)).toEqual([]);
  await page.getByRole('radiogroup', { name: 'Client' }).getByText('Claude Code').click();
  await expectText(sessions).toContain('Fix it');

  await page.getByRole('link', { name: 'Advice' }).click();
  await page.getByRole('combobox', { name: 'Client' }).selectOption('codex');
  await expectText(page.getByRole('main')).toContain('Have Codex summarise its history');
});
