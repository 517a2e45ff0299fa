import { expect, test } from 'vitest';
import { writeFiles } from '../support/folders.ts';
import { startApp } from './harness.ts';

test.each([
  ['Claude Code', '.claude/settings.json', '{}', /codex|openai|gpt-/i],
  ['Codex', '.codex/config.toml', '', /claude|anthropic|opus|sonnet/i],
])('someone with only %s meets the other on no page that a link leads to', async (name, file, text, other) => {
  const app = await startApp();
  writeFiles(app.env.HOME!, { [file]: text });
  const page = await app.open('/settings/connection');
  await page.getByRole('region', { name }).waitFor();

  const links = await page.getByRole('navigation').getByRole('link').all();
  const views = await Promise.all(links.map((link) => link.getAttribute('href')));
  const meetings = [];
  for (const view of views) {
    await page.goto(new URL(view!, page.url()).href);
    await page.locator(`a[aria-current][href="${view}"]`).first().waitFor();
    await expect.poll(() => page.locator('[aria-busy=true]').count()).toBe(0);
    const lines = (await page.getByRole('main').innerText()).split('\n');
    meetings.push(...lines.filter((line) => other.test(line)).map((line) => `${view!.split('view=')[1]}: ${line}`));
  }

  expect(views.length).toBeGreaterThan(10);
  expect(meetings).toEqual([]);
});
