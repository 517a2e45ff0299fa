import { expect, test } from 'vitest';
import { answer, bash } from '../../electron/lab/mock/steps.ts';
import { predictionApi } from '../../shared/api/prediction.ts';
import { dataApi } from '../../shared/api/settings.ts';
import { createSandbox, runIn } from '../support/claude.ts';
import { textIn } from '../support/shown.ts';
import { accessibilityFaults, expectText, startApp } from './harness.ts';

test('the popover compares the models for a typed task, and copies the command for the one chosen', async () => {
  const app = await startApp();
  const page = await app.open('/popover', { permissions: ['clipboard-read', 'clipboard-write'] });
  await page.getByRole('button', { name: 'Forecast a task' }).click();
  await page.locator('[aria-label=Task]:focus').fill("what's <b>this</b> for?");
  await expectText(page.getByRole('row', { name: /Recommended/ })).toContain('at medium effort');
  await page.getByText("A task's text tells little").waitFor();
  expect(await accessibilityFaults(page)).toEqual([]);

  await page.getByRole('radio', { name: 'Fable 5.2' }).check();
  await page.getByRole('button', { name: 'Copy command' }).click();
  await expect
    .poll(() => page.evaluate(() => navigator.clipboard.readText()))
    .toMatch(/plateau\.js run --data-dir \S+ -- --model claude-fable-5-2 --effort medium "what's <b>this<\/b> for\?"$/);
});

test.each(['update', 'a\ttab and "$HOME"', '--help me'])(
  'from the dashboard, the command for %j gives Claude Code that task',
  async (task) => {
    const app = await startApp();
    const page = await app.open('/calibration', { permissions: ['clipboard-read', 'clipboard-write'] });
    await page.getByRole('textbox', { name: 'Task' }).fill(task);
    await page.getByRole('button', { name: 'Copy command' }).click();
    await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toContain(' run ');
    const command = await page.evaluate(() => navigator.clipboard.readText());

    const sandbox = createSandbox();
    app.playbook.cue([answer('Done.')]);
    await runIn(sandbox, '/bin/sh', ['-c', command], { ANTHROPIC_BASE_URL: app.mock.url });
    expect(textIn(app.mock.calls().at(-1).body)).toContain(task);
  },
);

test('a prompt that a compaction interrupts is scored once, against all of its calls', async () => {
  const app = await startApp();
  const client = await app.session('Look around');
  app.playbook.cue([bash('ls'), bash('pwd'), bash('ls src'), answer('Fixed.')], client.sessionId);
  client.type('Fix the cart');
  for (const _ of [1, 2]) await client.step();
  await client.compact();
  await client.finishTurn();
  const rows = (await app.open(`/session/${client.sessionId}`)).getByRole('region', { name: 'Forecast' });
  await expectText(rows).toMatch(/Prompt 2\..*It took 4\./);
});

test("a session shows each prompt's forecast beside its outcome, as calls go by", async () => {
  const app = await startApp();
  const client = await app.session('Fix the cart', [bash('ls'), answer('Fixed.')]);
  const [{ expected }] = await app.api.call(predictionApi.session, { sessionId: client.sessionId });
  const card = (await app.open(`/session/${client.sessionId}`)).getByRole('region', { name: 'Forecast' });
  await expectText(card).toContain(`About ${expected.p50} calls expected: no checkpoint made. It took 2.`);

  app.playbook.cue([bash('ls'), bash('pwd')], client.sessionId);
  client.type('Now the login');
  await client.step();
  await expectText(card).toContain('1 so far');
});

test('the calibration page fills as prompts finish, and empties when the data is deleted', async () => {
  const app = await startApp();
  const page = await app.open('/calibration');
  await expectText(page.getByRole('main')).toContain('No finished prompts yet');
  await app.session('why?');
  await app.session('Refactor the cart, then add tests for all of it', [bash('ls'), answer('Done.')]);
  await expectText(
    page
      .getByRole('row', { name: /Adapted to you/ })
      .getByRole('cell')
      .nth(1),
  ).toBe('2');
  expect(await accessibilityFaults(page)).toEqual([]);

  await app.api.call(dataApi.deleteAll, { confirm: true });
  await expectText(page.getByRole('main')).toContain('No finished prompts yet');
  expect((await app.api.call(predictionApi.predict, { text: 'why?' })).learntFrom).toBe(0);
});
