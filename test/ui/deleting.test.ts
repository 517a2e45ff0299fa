import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { dataPaths } from '../../electron/install/data-folder.ts';
import { answer, read } from '../../electron/lab/mock/steps.ts';
import { incidentsApi } from '../../shared/api/overview.ts';
import { sessionsApi } from '../../shared/api/sessions.ts';
import { dataApi, settingsApi } from '../../shared/api/settings.ts';
import { marksOnDisk } from '../support/folders.ts';
import { expectText, startApp } from './harness.ts';
import { longSession, PROJECT } from './traffic.ts';

async function deleteOnItsPage(app, sessionId, words = 'Delete this session?') {
  const page = await app.open(`/session/${sessionId}`);
  await page.getByRole('button', { name: 'Delete…' }).click();
  await expectText(page.getByRole('dialog')).toContain(words);
  await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click();
  await page.getByText('No sessions yet').waitFor();
  return page;
}

test.each([
  ['on its page', deleteOnItsPage],
  ['with all the data', (app) => app.api.call(dataApi.deleteAll, { confirm: true })],
])(
  'a projected session that is deleted %s goes on with no refusal and no incident, also after a restart',
  async (_, erase) => {
    const app = await startApp();
    const client = await longSession(app);
    await app.api.call(settingsApi.update, { ceiling: null });
    await app.api.call(sessionsApi.choose, { sessionId: client.sessionId, strategy: 'compress' });
    await erase(app, client.sessionId);
    app.playbook.cue([read(`${PROJECT}/module0.js`), answer('Seen.')], client.sessionId);
    await client.prompt('More');
    await app.service.close(0);
    await app.startAgain();
    await client.prompt('And more');
    expect(app.mock.calls().filter(({ status }) => status !== 200)).toHaveLength(0);
    // What it has thought since is sent again.
    expect(String(app.mock.calls().at(-1).raw)).toContain('"type":"thinking"');
    expect(await app.api.call(incidentsApi.list)).toEqual([]);
  },
);

test('the switch of a deleted session still goes back to Project', async () => {
  const app = await startApp();
  const client = await app.session('One');
  const { sessionId } = client;
  await app.api.call(sessionsApi.choose, { sessionId, strategy: 'project' });
  await app.api.call(sessionsApi.switch, { sessionId, on: false });
  await deleteOnItsPage(app, sessionId);
  await client.prompt('Two');
  await (await app.open('/popover')).getByRole('switch', { name: /projection/i }).click();
  await expect
    .poll(async () => (await app.api.call(sessionsApi.get, { sessionId })).session.choice.strategy)
    .toBe('project');
});

test('deleting a session says that it takes the damaged database that holds it, and does', async () => {
  const app = await startApp();
  const client = await app.session('secret-of-a-prompt.');
  const { dataDir } = app.service;
  await app.service.close(0);
  writeFileSync(dataPaths(dataDir).database, readFileSync(dataPaths(dataDir).database).fill('x', 0, 100));
  await app.startAgain();
  await client.prompt('More');
  expect(readdirSync(dataDir).join()).toContain('.damaged-');
  await deleteOnItsPage(app, client.sessionId, 'A damaged database that was set aside goes too');
  expect(marksOnDisk(dataDir)).toEqual([]);
});
