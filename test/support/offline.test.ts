// The mock stands for an outside host here, by being left out of the exemptions.
import { expect, test } from 'vitest';
import { createPlaybook } from '../../electron/lab/mock/playbook.ts';
import { bash } from '../../electron/lab/mock/steps.ts';
import { createSandbox, runClaude } from './claude.ts';
import { mockApi } from './mock.ts';
import { turnedAway } from './offline.ts';
import { lastOutput } from './shown.ts';

test.each(['http', 'https'])('the client cannot reach a host that is not exempt, over %s', async (scheme) => {
  const outside = await mockApi();
  const { host } = new URL(outside.url);
  const env = { NO_PROXY: 'unused.invalid', CLAUDE_CODE_MAX_RETRIES: '0' };
  const { code } = await runClaude(createSandbox(), { prompt: 'Hello', baseUrl: `${scheme}://${host}`, env });

  expect(code).not.toBe(0);
  expect(turnedAway).toContainEqual(expect.stringContaining(host));
  expect(outside.received).toEqual([]);
});

test('it reaches loopback, and nothing that it starts can use git or ssh to go further', async () => {
  const [book, outside] = [createPlaybook(), await mockApi()];
  const api = await mockApi({ model: book.model });
  book.cue([bash(`git ls-remote ${outside.url}/a.git; ssh -V`)]);
  await runClaude(createSandbox(), { prompt: 'Fetch it.', baseUrl: api.url });

  expect(lastOutput(api.calls().at(-1).body)).toMatch(/transport 'http' not allowed[^]*Tests may not use ssh/);
  expect(outside.received).toEqual([]);
});
