import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { answer, bash } from '../../electron/lab/mock/steps.ts';
import { capsApi } from '../../shared/api/caps.ts';
import { connectionApi } from '../../shared/api/connection.ts';
import { route } from '../../shared/api/route.ts';
import { settingsApi } from '../../shared/api/settings.ts';
import { accessibilityFaults, expectText, startApp } from './harness.ts';

const PROJECT = '/work/shop';

test('caps are set for all projects and for one, and a session shows what they did', async () => {
  const app = await startApp();
  await app.session('One', [], { project: PROJECT });
  const page = await app.open('/settings/caps');
  async function choose(name, value) {
    const menu = page.getByRole('combobox', { name, exact: true });
    await menu.selectOption(value);
    await expect.poll(() => menu.inputValue()).toBe(value);
  }
  await choose('Effort of prompts', 'low');
  await expectText(page.getByRole('main')).toMatch(/not connected.*No public result/);
  await choose('Caps for', PROJECT);
  await choose('Effort of prompts', 'medium');
  expect(await accessibilityFaults(page)).toEqual([]);

  const who = { sessionId: 'capped', cwd: PROJECT, version: '2.1.358', transcriptPath: '' };
  const turn = { type: 'turn', who, model: 'claude-opus-5-6', effort: 'xhigh', isTyped: true, effortCostsCache: false };
  await app.api.call(route('caps.ask', z.unknown(), z.unknown()), turn);
  await app.session('Two', [bash('ls'), answer('Listed.')], { project: PROJECT, sessionId: 'capped' });
  const session = await app.open('/session/capped');
  await expectText(session.getByRole('main')).toMatch(
    /Prompts at medium, always.*Estimate: \$[\d.]+ to \$[\d.]+ saved/,
  );
  await session.getByRole('combobox', { name: 'Caps in this session' }).selectOption('session');
  await expect.poll(() => app.api.call(capsApi.session, { sessionId: 'capped' })).toMatchObject({ lift: 'session' });
  await session.getByRole('link', { name: 'Decisions' }).click();
  await expectText(session.getByRole('table')).toContain(
    'Asked for Opus 5.6 at xhigh, and sent as Opus 5.6 at medium.',
  );
});

test.each([
  ['xhigh', 'medium'],
  ['medium', 'low'],
])('a limit that is running out at %s effort brings an offer of %s, which one click takes', async (asked, offered) => {
  const app = await startApp({}, { plan: () => ({ fiveHour: 0.85, week: 0.1 }) });
  await app.api.call(connectionApi.connect, { via: 'proxy' });
  await app.session('One', [], { login: 'subscription', fields: { output_config: { effort: asked } } });
  const page = await app.open('/settings/caps');
  await expectText(page.getByRole('main')).toMatch(
    new RegExp(`prompts and subagents at ${offered}.*\\d+% saved.*mod\\b`),
  );
  await page.getByRole('button', { name: 'Cap', exact: true }).click();
  await expect
    .poll(async () => (await app.api.call(capsApi.get)).user)
    .toMatchObject({ effort: offered, when: 'tight' });
  expect(readFileSync(join(app.env.CLAUDE_CONFIG_DIR, 'settings.json'), 'utf8')).toContain('plateau-mod');
  await expect.poll(() => page.getByRole('button', { name: 'Cap', exact: true }).count()).toBe(0);
});

test('a trial with no results says when they come, and has no export yet', async () => {
  const app = await startApp();
  await app.api.call(settingsApi.update, { trial: true });
  const page = await app.open('/settings/caps');
  await expectText(page.getByRole('main')).toContain('No prompt has entered yet.');
  expect(await page.getByRole('button', { name: 'Export' }).count()).toBe(0);
});
