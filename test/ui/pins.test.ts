import { expect, test } from 'vitest';
import { answer, bash, read, write } from '../../electron/lab/mock/steps.ts';
import { sessionsApi } from '../../shared/api/sessions.ts';
import { throwawayFolder } from '../support/folders.ts';
import { accessibilityFaults, expectText, startApp } from './harness.ts';
import { longSession, OLDEST_LINE, PROJECT } from './traffic.ts';

async function pinsOf(app, sessionId) {
  const page = await app.open(`/inspector/${sessionId}`);
  return {
    page,
    add: async (typed) => {
      await page.getByLabel('File to pin').fill(typed);
      await page.getByRole('button', { name: 'Add a pin' }).click();
    },
    row: (path) => page.locator('.field', { has: page.getByRole('button', { name: `Unpin ${path}`, exact: true }) }),
  };
}

test('a pinned file is said to be in the request however it got there and is spelt, also after a restart', async () => {
  const app = await startApp();
  const client = await app.session(
    'Work',
    [
      bash('cat printed.js'),
      write(`${PROJECT}/written.js`, 'new'),
      read(`${PROJECT}/lib/../spelt.js`),
      answer('Done.'),
    ],
    { project: PROJECT, files: { 'printed.js': 'old\n', 'spelt.js': 'old', 'lib/../spelt.js': 'old' } },
  );
  const mention = `Called the Read tool with the following input: {"file_path":"${PROJECT}/mentioned.js"}`;
  await client.prompt([
    { type: 'text', text: `<system-reminder>\n${mention}\n</system-reminder>` },
    { type: 'text', text: 'See @mentioned.js' },
  ]);
  const { page, add, row } = await pinsOf(app, client.sessionId);
  const typed = {
    printed: 'printed.js',
    written: '../shop/written.js',
    spelt: './spelt.js',
    mentioned: 'mentioned.js',
  };
  for (const [name, spelling] of Object.entries(typed)) {
    await add(spelling);
    await expectText(row(`${PROJECT}/${name}.js`)).toContain('In the latest request.');
  }
  await add(`${PROJECT}/unread.js`);
  await expectText(row(`${PROJECT}/unread.js`)).toContain('Not in the history');

  await app.service.close(0);
  await app.startAgain();
  await page.getByText('Sizes only.').waitFor();
  expect(await page.getByText('In the latest request.').count()).toBe(4);
});

test('after a restart in the middle of a prompt, a pin does not claim that its file is unread', async () => {
  const app = await startApp();
  const client = await app.session('Hello', [], { project: PROJECT, files: { 'a.js': 'one' } });
  app.playbook.cue([read(`${PROJECT}/a.js`), read(`${PROJECT}/a.js`)], client.sessionId);
  client.type('Read');
  await client.step();
  await client.step();
  await app.api.call(sessionsApi.pin, { sessionId: client.sessionId, path: 'a.js', pinned: true });
  await app.service.close(0);
  await app.startAgain();
  await expectText((await pinsOf(app, client.sessionId)).row(`${PROJECT}/a.js`)).toContain('next call will show');
});

test.each([
  ['a bare name', 'module0.js'],
  ['a path from home', '~/shop/src/module0.js'],
])('a file that is pinned by %s is kept', async (_, typed) => {
  const app = await startApp();
  const project = `${app.env.HOME}/shop`;
  const client = await longSession(app, 'Survey', 'src/module', project);
  const { sessionId } = client;
  const { add, row } = await pinsOf(app, sessionId);
  await add(typed);
  await expectText(row(`${project}/src/module0.js`)).toContain('Folded now');
  await app.api.call(sessionsApi.choose, { sessionId, strategy: 'project' });
  await client.prompt('Go on');
  await expectText(row(`${project}/src/module0.js`)).toContain('In the latest request.');
  expect(String(app.mock.calls().at(-1).raw)).toContain(OLDEST_LINE);
});

test('a folder, an unknown name and a name that fits two files are refused, and stay in the field', async () => {
  const app = await startApp();
  const project = throwawayFolder({ 'on-disk/x.js': '' });
  const files = { 'a/index.js': 'a', 'b/index.js': 'b' };
  const steps = [...Object.keys(files).map((name) => read(`${project}/${name}`)), answer('Read.')];
  const { sessionId } = await app.session('Read', steps, { project, files });
  const { page, add } = await pinsOf(app, sessionId);
  const refusals = {
    a: `${project}/a is a folder`,
    'on-disk': `${project}/on-disk is a folder`,
    'nowhere.js': 'Give its full path',
    'index.js': `${project}/a/index.js, ${project}/b/index.js`,
  };
  for (const [typed, why] of Object.entries(refusals)) {
    await add(typed);
    await expectText(page.getByRole('alert')).toContain(why);
    expect(await page.getByLabel('File to pin').inputValue()).toBe(typed);
  }
  expect((await app.api.call(sessionsApi.get, { sessionId })).pins).toEqual([]);
  expect(await accessibilityFaults(page)).toEqual([]);
});
