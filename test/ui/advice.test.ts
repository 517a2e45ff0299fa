import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { capsApi } from '../../shared/api/caps.ts';
import { connectionApi } from '../../shared/api/connection.ts';
import { settingsApi } from '../../shared/api/settings.ts';
import { writeFiles } from '../support/folders.ts';
import { RolloutWriter } from '../support/rollouts.ts';
import { plateau } from '../support/service.ts';
import { pastWork, TranscriptWriter } from '../support/transcripts.ts';
import { daysWork } from './days-work.ts';
import { accessibilityFaults, expectText, startApp } from './harness.ts';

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

test('the open page follows new sessions, and advice that the command line applies and undoes', async () => {
  const app = await startApp();
  writeFiles(app.env.CLAUDE_CONFIG_DIR, { 'settings.json': '{ "model": "claude-opus-4-6" }' });
  const page = await app.open('/advice');
  await page.getByText('too little work').waitFor();
  writeFiles(app.env.CLAUDE_CONFIG_DIR, pastWork({ model: 'claude-opus-4-6' }));
  await page.getByRole('button', { name: 'Apply: Use Opus 5.6' }).waitFor();

  const advise = (...args) => plateau(['advise', ...args, '--data-dir', app.service.dataDir], { env: app.env });
  await advise('--apply', 'model', '--yes');
  await page.getByRole('button', { name: 'Undo' }).waitFor();
  await advise('--undo', 'model');
  await page.getByRole('button', { name: 'Apply: Use Opus 5.6' }).waitFor();
});

test('the page leads with its answer, draws where use goes, and names each break with its fix', async () => {
  const app = await startApp();
  const broken = new TranscriptWriter({ model: 'claude-opus-4-6', cwd: '/work/<b>shop' }).prompt('Survey', 9, 100);
  broken.add({ type: 'system', subtype: 'microcompact_boundary' }).loseCache().prompt('Go on');
  const work = { ...pastWork({ model: 'claude-opus-4-6' }), 'projects/shop/broken.jsonl': broken.text() };
  writeFiles(app.env.CLAUDE_CONFIG_DIR, { 'settings.json': '{ "model": "claude-opus-4-6" }', ...work });
  const page = await app.open('/advice');
  await page.getByText(/^One change would have saved/).waitFor();

  const method = page.getByText(/7 sessions with \d+ calls/);
  expect(await method.isVisible()).toBe(false);
  await page.getByText('How this is worked out').first().click();
  await method.waitFor();

  const parts = page.getByRole('table', { name: 'Where it goes' });
  const widths = await parts.locator('.use-bar').evaluateAll((bars) => bars.map((bar) => bar.clientWidth));
  expect(widths).toEqual(widths.toSorted((a, b) => b - a));
  expect(widths[0]).toBeGreaterThan(2 * widths.at(-1));
  await expectText(page.getByRole('region', { name: 'What broke the cache' })).toMatch(
    /1 break took .*cleared old tool results.*Update the client.*<b>shop, session-.*\$0\.\d+/,
  );
  await expectText(page.getByRole('table', { name: 'Costliest commands and reads' })).toContain('File: part');
  expect(await accessibilityFaults(page)).toEqual([]);
});

test('a subscriber reads no dollars before the size of a limit is known', async () => {
  const app = await startApp();
  await app.api.call(settingsApi.update, { currency: 'plan' });
  writeFiles(app.env.CLAUDE_CONFIG_DIR, {
    'settings.json': '{ "model": "claude-opus-4-6" }',
    ...pastWork({ model: 'claude-opus-4-6' }),
  });
  const page = await app.open('/advice');
  await page.getByRole('table', { name: 'Where it goes' }).waitFor();
  expect(await page.getByRole('main').textContent()).not.toMatch(/\$|\bpoints/);
});

test('once it is known, a column names the longest limit once, and its cells are bare shares', async () => {
  const page = await (await startApp({ dataDir: await daysWork(3) })).open('/advice');
  const parts = page.getByRole('table', { name: 'Where it goes' });
  await expectText(parts).toMatch(/^PartShareUse of the weekly limit[^$]*%$/);
  expect((await parts.textContent()).match(/limit/g)).toHaveLength(1);
});

test('advice leads to the caps, and sets one in a click once the mod is loaded', async () => {
  const app = await startApp();
  writeFiles(app.env.CLAUDE_CONFIG_DIR, pastWork({ fields: { effort: 'xhigh' } }));
  const page = await app.open('/advice');
  const card = page.getByRole('region', { name: 'Caps' });
  await expectText(card).toMatch(/Set up caps.*Keep prompts at medium.*Saves \d+% to \d+%/);
  await app.api.call(connectionApi.connect, { via: 'mod' });
  await card.getByRole('button', { name: 'Set: Keep prompts at medium' }).click();
  await card.waitFor({ state: 'detached' });
  expect((await app.api.call(capsApi.get)).user.effort).toBe('medium');
});

test('with both clients the page is on the one that worked last, and switches to the other', async () => {
  const app = await startApp();
  writeFiles(app.env.CLAUDE_CONFIG_DIR, pastWork());
  const rollout = new RolloutWriter()
    .prompt('Survey', 5, 2000)
    .pause(0)
    .prompt('Go on', 2, 100, { model: 'gpt-6.2-sol' });
  writeFiles(app.env.HOME, { '.codex/sessions/a.jsonl': rollout.text() });
  const page = await app.open('/advice');
  const costliest = page.getByRole('table', { name: 'Costliest commands and reads' });
  await expectText(costliest).toContain('Command: report');
  await expectText(page.getByRole('region', { name: 'What broke the cache' })).toContain('The model changed');
  await page.getByRole('combobox', { name: 'Client' }).selectOption('claude');
  await expectText(costliest).toContain('File: part');
});
