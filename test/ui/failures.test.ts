import { expect, test } from 'vitest';
import { overviewApi } from '../../shared/api/overview.ts';
import { answerInFull, bareUpstream, send } from '../support/http.ts';
import { expectText, startApp } from './harness.ts';

test.each([
  [{ kind: 'status', status: 401 }, 'refused your key'],
  [{ kind: 'status', status: 429 }, 'Your account has reached'],
  [{ kind: 'status', status: 503 }, 'not on this computer'],
  [{ kind: 'reset' }, 'broke off a reply'],
])('%j shows on the card and in the log, is one incident, and clears', async (fault, words) => {
  const app = await startApp();
  const client = await app.session('One');
  const page = await app.open('/live');
  app.mock.inject(fault, fault);
  client.type('Two');
  for (const _ of [1, 2]) await expect(client.step()).rejects.toThrow();

  await expectText(page.getByRole('article')).toContain(words);
  await expect.poll(async () => (await app.api.call(overviewApi.get)).incidents).toMatchObject([{ count: 2 }]);
  await client.step();
  await expectText(page.getByRole('main')).not.toContain(words);
  await page.getByRole('link', { name: 'Incidents' }).click();
  await page.getByText('calls are getting through again').waitFor();
  const log = (await app.open(`/decisions/${client.sessionId}`)).getByRole('table', { name: 'Decisions' });
  await expectText(log).toContain(words);
});

test('the welcome confirms a connection only once a call has got a message', async () => {
  let answer;
  const upstream = await bareUpstream((response) => answer(response));
  const app = await startApp({ upstream: upstream.url });
  const page = await app.open('/welcome');
  await page.getByRole('button', { name: 'Connect Claude Code' }).click();
  await page.getByText('Waiting for the first call').waitFor();

  answer = (response) => response.writeHead(200, { 'content-type': 'text/html' }).end('<h1>Sign in</h1>');
  await expect(app.session('One')).rejects.toThrow();
  await expectText(page.getByRole('main')).toMatch(/A call has arrived, and it failed.*sign-in page/);

  answer = answerInFull;
  await send(app.service.proxyUrl);
  expect((await app.api.call(overviewApi.get)).lastAnsweredAt, 'a side call proves nothing').toBeNull();
  await app.session('Two');
  await page.getByText('The first call has arrived').waitFor();
});
