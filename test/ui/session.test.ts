import { settingsApi } from '../../shared/api/settings.ts';
import { expect, test } from 'vitest';
import { answer, bash, delegate, read } from '../../electron/lab/mock/steps.ts';
import { sessionsApi } from '../../shared/api/sessions.ts';
import { formatUsd } from '../../shared/format.ts';
import { expectText, startApp } from './harness.ts';
import { longSession, OLDEST_LINE, PROJECT } from './traffic.ts';

test('the chart marks checkpoints, refetches and cache misses as they happen, and the log explains them', async () => {
  const app = await startApp();
  const client = await longSession(app);
  const page = await app.open(`/session/${client.sessionId}`);
  await page.getByLabel(/Context size over 17 calls/).waitFor();

  app.playbook.cue([read(`${PROJECT}/module0.js`), answer('Seen again.')], client.sessionId);
  await client.prompt('Look at the first once more');
  // Another system prompt leaves nothing of the cache to read.
  client.options.preambleLength = 39_000;
  await client.prompt('And now');
  await page.getByLabel(/Context size over 20 calls/).waitFor();

  const { session } = await app.api.call(sessionsApi.get, { sessionId: client.sessionId });
  const marks = { Checkpoint: session.checkpoints, Refetch: session.refetches, 'Cache miss': session.cacheMisses };
  for (const [mark, count] of Object.entries(marks)) {
    expect(count, mark).toBeGreaterThan(0);
    await expect.poll(() => page.locator(`[data-mark="${mark}"]`).count(), { message: mark }).toBe(count);
  }
  const inOrder = (...amounts: number[]) =>
    new RegExp(amounts.map((usd) => formatUsd(usd).replace(/[$.]/g, '\\$&')).join('.*'));
  const { split, savedByLayer } = session;
  await expectText(page.getByRole('region', { name: 'Where the money went' })).toMatch(
    inOrder(split.reads, split.writes, split.output),
  );
  await expectText(page.getByRole('region', { name: 'What saved money' })).toMatch(
    inOrder(savedByLayer.projection, savedByLayer.compression, savedByLayer.lifetime),
  );

  await page.getByRole('link', { name: 'Decisions' }).click();
  const cut = app.service.calls.findIndex(({ decision }) => decision.action === 'cut');
  const log = page.getByRole('table', { name: 'Decisions' });
  await expectText(log).toContain(`${cut + 1}Checkpoint${app.service.calls[cut]!.decision.detail}`);
  expect(await log.textContent()).toContain('Refetch');
});

test('the inspector shows what is seen beside what is folded, and a pinned file comes back into view', async () => {
  const app = await startApp();
  const client = await longSession(app);
  const page = await app.open(`/inspector/${client.sessionId}`);
  await expectText(page.getByRole('region', { name: 'Goal' })).toContain('Survey the modules');
  await expectText(page.getByRole('region', { name: 'The latest request' })).toMatch(
    /Goal.*Earlier steps.*Last action/,
  );

  const path = `${PROJECT}/module0.js`;
  await page
    .getByRole('region', { name: 'What was folded' })
    .getByRole('button', { name: `Pin ${path}` })
    .first()
    .click();
  const unpin = page.getByRole('region', { name: 'Pinned files' }).getByRole('button', { name: `Unpin ${path}` });
  await unpin.waitFor();
  await app.api.call(sessionsApi.choose, { sessionId: client.sessionId, strategy: 'constant' });
  await client.prompt('Go on');
  expect(app.mock.calls().at(-1)!.raw.toString()).toContain(OLDEST_LINE);
  await expectText(page.getByRole('region', { name: 'Earlier steps' })).toContain('module0.js');

  await unpin.click();
  await expect.poll(() => unpin.count()).toBe(0);
});

test('the inspector shows a compressed result before and after', async () => {
  const app = await startApp();
  const noisy = `${'\u001b[33mwaiting for the lock on the package cache\u001b[0m\n'.repeat(200)}installed`;
  const tools = { Bash: () => ({ content: noisy, is_error: false }) };
  const client = await app.session('Install', [bash('npm install'), answer('Done.')], { tools });
  const page = await app.open(`/inspector/${client.sessionId}`);
  const before = await page.getByLabel('Before').inputValue();
  const after = await page.getByLabel('After').inputValue();
  expect(before).toContain('\\e[33mwaiting');
  expect(after).toContain('waiting for the lock');
  expect(after.length).toBeLessThan(before.length / 2);
});

test('a subagent is listed, and has a chart and a log of its own', async () => {
  const app = await startApp();
  app.playbook.cueSubagent([bash('ls'), bash('pwd'), answer('Found it.')]);
  const client = await app.session('Find the bug', [delegate('Search', 'Search the logs'), answer('Fixed.')]);
  const page = await app.open(`/session/${client.sessionId}`);
  await page.getByLabel(/Context size over 2 calls/).waitFor();

  await page.getByRole('table', { name: 'Subagents' }).getByRole('link', { name: 'Search the logs' }).click();
  await page.getByRole('table', { name: 'Decisions' }).waitFor();
  await page.getByRole('link', { name: 'Overview' }).click();
  await page.reload();
  await page.getByLabel(/Context size over 3 calls/).waitFor();
  await page.getByRole('combobox', { name: 'Conversation' }).selectOption('Main thread');
  await page.getByLabel(/Context size over 2 calls/).waitFor();
});

test('a session’s level is chosen on its page, with its figure in the session’s currency', async () => {
  const app = await startApp();
  const client = await app.session('One', [], { login: 'subscription' });
  const page = await app.open(`/session/${client.sessionId}`);
  await page.getByText(/it saved [\d.]+% of plan use/).waitFor();
  await page.getByRole('combobox', { name: 'Level in this session' }).selectOption('Careful');
  await page.getByText('Level: Careful').waitFor();
  await client.prompt('Next');
  expect(app.service.calls.at(-1)?.level).toBe('careful');
});

test('deleting a session asks first, and its address then says that it is gone', async () => {
  const app = await startApp();
  await app.session('One', [], { sessionId: 'odd/id?#&=%' });
  const page = await app.open('/sessions');
  await page.getByRole('link', { name: 'One' }).click();

  const ask = page.getByRole('button', { name: 'Delete…' });
  await ask.click();
  await page.keyboard.press('Enter');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  expect(await ask.evaluate((button) => button === document.activeElement)).toBe(true);
  expect((await app.api.call(sessionsApi.list, {})).total).toBe(1);

  await ask.click();
  await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click();
  await page.getByText('No sessions yet').waitFor();
  await page.goBack();
  await page.getByText('This session is not stored').waitFor();
});

test('while paused, the log says that a call went without the thinking of its checkpoints', async () => {
  const app = await startApp();
  const client = await longSession(app);
  await app.api.call(settingsApi.update, { paused: true });
  await client.prompt('One');
  await client.prompt('Two');
  const page = await app.open(`/decisions/${client.sessionId}`);
  await expectText(page.getByRole('row', { name: 'Restored' })).toContain('less any thinking');
  await expectText(page.getByRole('row', { name: 'Passed on' })).toContain('less any thinking');
});
