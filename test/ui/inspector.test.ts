import { expect, test } from 'vitest';
import { answer, read } from '../../electron/lab/mock/steps.ts';
import { sessionsApi } from '../../shared/api/sessions.ts';
import { readAll, sources } from '../support/chores.ts';
import { expectText, startApp } from './harness.ts';
import { longSession, OLDEST_LINE, PROJECT } from './traffic.ts';

test('a file that was read again is in the request, opens to its text, and is named as a refetch', async () => {
  const app = await startApp();
  const client = await longSession(app);
  app.playbook.cue([read(`${PROJECT}/module0.js`), answer('Seen again.')], client.sessionId);
  await client.prompt('Look at the first once more');
  const page = await app.open(`/inspector/${client.sessionId}`);

  const since = page.getByRole('region', { name: 'Since the checkpoint' });
  await since.getByText('module0.js').first().click();
  await expect.poll(() => since.getByRole('textbox').inputValue()).toContain(OLDEST_LINE);
  await expectText(page.getByRole('region', { name: 'Fetched again' })).toMatch(/module0\.js.*about \$/);

  await app.service.close(0);
  await app.startAgain();
  await page.getByText('Sizes only.').waitFor();
  await expectText(since).toMatch(/module0\.js [\d.]+K/);
});

test('files are pinned before the first checkpoint, and each pin is kept or says why not', async () => {
  const app = await startApp();
  const files = sources('large', 5, 22_000);
  const client = await app.session('Read', readAll(PROJECT, files), {
    project: PROJECT,
    files,
    model: 'claude-sonnet-4-6',
  });
  const page = await app.open(`/inspector/${client.sessionId}`);
  for (const name of Object.keys(files)) {
    await page.getByLabel('File to pin').fill(name);
    await page.keyboard.press('Enter');
    await page.getByRole('button', { name: `Unpin ${PROJECT}/${name}` }).waitFor();
  }
  await app.api.call(sessionsApi.choose, { sessionId: client.sessionId, strategy: 'project' });
  await client.prompt('Go on');

  const pins = page.getByRole('region', { name: 'Pinned files' });
  await expectText(pins).toContain('Not kept');
  const kept = Object.values(files).filter((text) => app.mock.calls().at(-1).raw.includes(text.split('\n')[500]));
  expect(kept.length).toBeGreaterThan(2);
  expect(await pins.getByText('In the latest request').count()).toBe(kept.length);

  await client.compact();
  await client.prompt('And now');
  await expect.poll(() => pins.getByText('Not in the history').count()).toBe(5);
});
