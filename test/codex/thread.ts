// A stand-in for one of Codex's threads, through the real service to the mock. It sends whatever items a test gives it,
// which the real client cannot be made to do.
import { randomUUID } from 'node:crypto';
import { zstdCompressSync } from 'node:zlib';
import { onTestFinished } from 'vitest';
import { answer, type ResponsesReply, shell } from '../../electron/lab/mock/responses/script.ts';
import { send } from '../support/http.ts';
import { responsesMock } from '../support/mock.ts';
import { cleanUp, startTestService } from '../support/service.ts';

export const said = (role: string, text: string) => ({
  type: 'message',
  role,
  content: [{ type: 'input_text', text }],
});

const TOOLS = [{ type: 'custom', name: 'exec', description: 'Runs a script, which may call exec_command.' }];

export const OPENING = [
  { type: 'additional_tools', role: 'developer', tools: [{ type: 'namespace', name: 'functions', tools: TOOLS }] },
  said('developer', 'You are a coding agent.'),
  said('user', '# AGENTS.md instructions for /work/app\n\nUse tabs.'),
  said('user', '<environment_context>\n  <cwd>/work/app</cwd>\n</environment_context>'),
];

export function printed(output: string) {
  const result = JSON.stringify({ chunk_id: 'abc123', wall_time_seconds: 0.1, exit_code: 0, output });
  return ['Script completed\nWall time 0.1 seconds\nOutput:\n', result].map((text) => ({ type: 'input_text', text }));
}

export async function startThreads(policy = {}) {
  let next: ResponsesReply;
  const api = await responsesMock({ model: () => next, plan: () => ({ fiveHour: 0.2, week: 0.1 }) });
  onTestFinished(cleanUp);
  const options = { upstream: api.url, codexUpstream: `${api.url}/base`, codexPort: 0, policyOverrides: () => policy };
  const service = await startTestService(options);
  const url = `http://127.0.0.1:${service.codexPort}`;

  function thread({ input = [...OPENING], session = '', onPlan = false, metadata = {} } = {}) {
    const id = randomUUID();
    const self = {
      id,
      input: input as any[],
      metadata: { auto_review_enabled: false, ...metadata },
      sent: Buffer.alloc(0),
      /** One request. The model's items join the history, and are given back. */
      async call(reply: ResponsesReply) {
        next = reply;
        const json = Buffer.from(
          JSON.stringify({
            model: 'gpt-6.3-astra',
            input: self.input,
            stream: true,
            store: false,
            prompt_cache_key: session || id,
          }),
        );
        self.sent = onPlan ? zstdCompressSync(json) : json;
        const headers = {
          authorization: 'Bearer dummy-for-the-mock',
          originator: 'codex_exec',
          'session-id': session || id,
          'thread-id': id,
          'x-codex-turn-metadata': JSON.stringify(self.metadata),
          ...(onPlan && { 'chatgpt-account-id': 'dummy-account', 'content-encoding': 'zstd' }),
        };
        const { status } = await send(url, { path: '/v1/responses', headers, body: self.sent });
        if (status !== 200) throw new Error(`${status}: ${api.calls().at(-1).error}`);
        const { output } = api.calls().at(-1);
        self.input.push(...output);
        return output;
      },
      async run(reply: ResponsesReply, output: unknown) {
        const { type, call_id } = (await self.call(reply)).at(-1);
        self.input.push({ type: `${type}_output`, call_id, output });
      },
      /** A prompt that takes so many commands, each with a long output of its own. */
      async work(prompt: string, commands: number) {
        self.input.push(said('user', prompt));
        for (let step = 0; step < commands; step++) {
          const lines = Array.from({ length: 200 }, (_, line) => `${prompt} gave line ${line} at step ${step}`);
          await self.run(shell(`./step ${step}`), printed(lines.join('\n')));
        }
        await self.call(answer('Done.'));
      },
    };
    return self;
  }

  const cuts = () => service.calls.filter(({ decision }) => decision.action === 'cut');
  return { api, service, url, thread, cuts, last: () => api.calls().at(-1) };
}
