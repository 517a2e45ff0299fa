// The whole product between a scripted model and a client: the real service, its database, and the mock API.
import { readFileSync } from 'node:fs';
import { onTestFinished } from 'vitest';
import type { ClientOptions } from '../../electron/lab/mock/client.ts';
import { ScriptedClient } from '../../electron/lab/mock/client.ts';
import { createPlaybook } from '../../electron/lab/mock/playbook.ts';
import type { Steps } from '../../electron/lab/mock/playbook.ts';
import type { MockOptions } from '../../electron/lab/mock/server.ts';
import { fileTools } from '../../electron/lab/mock/workspace.ts';
import { dataPaths } from '../../electron/install/data-folder.ts';
import type { Policy } from '../../electron/core/strategy/policy.ts';
import { createClient } from '../../shared/api/client.ts';
import { sessionsApi } from '../../shared/api/sessions.ts';
import { settingsApi } from '../../shared/api/settings.ts';
import type { CallRecord, Incident } from '../../shared/calls.ts';
import { MAIN_CONVERSATION } from '../../shared/calls.ts';
import type { Settings } from '../../shared/settings.ts';
import type { Strategy } from '../../shared/strategies.ts';
import { mockApi } from './mock.ts';
import { cleanUp, startTestService } from './service.ts';

/** One model for each of the client's dialects. */
export const MODELS = ['claude-opus-5-6', 'claude-sonnet-4-6'];

const LONGER_THAN_ANY_CACHE_MS = 2 * 3_600_000;

export interface StageOptions {
  settings?: Partial<Settings>;
  policy?: Partial<Policy>;
  /** The mock's context window. */
  window?: number;
  /** The plan meters that the mock reports. */
  plan?: MockOptions['plan'];
  pace?: MockOptions['pace'];
  /** The service's own. */
  env?: NodeJS.ProcessEnv;
}

export type Stage = Awaited<ReturnType<typeof startStage>>;

export async function startStage({ settings = {}, policy, window, plan, pace, env }: StageOptions = {}) {
  let aheadMs = 0;
  const clock = () => Date.now() + aheadMs;
  const book = createPlaybook();
  const api = await mockApi({ model: (request) => book.model(request), now: clock, window, plan, pace });
  const ledger: CallRecord[] = [];
  const incidents: Incident[] = [];
  const takeBreak = () => void (aheadMs += LONGER_THAN_ANY_CACHE_MS);
  let breakAtCall = 0;
  const start = (previous = {}) =>
    startTestService({
      upstream: api.url,
      clock,
      env,
      policyOverrides: () => policy,
      onCall: (call) => ledger.push(call) === breakAtCall && takeBreak(),
      onIncident: (incident) => incidents.push(incident),
      ...previous,
    });
  onTestFinished(cleanUp);
  let service = await start();
  const { dataDir, port, proxyUrl: url } = service;
  const { saved } = dataPaths(dataDir);
  const control = () => createClient({ url: service.controlUrl, token: service.token });
  const configure = (changes: Partial<Settings>) => control().call(settingsApi.update, changes);
  await configure(settings);

  return {
    book,
    api,
    url,
    dataDir,
    saved,
    ledger,
    incidents,
    control,
    configure,
    session: async (sessionId: string) => (await control().call(sessionsApi.get, { sessionId })).session,
    /** What the session's switch and menu do. */
    choose: (sessionId: string, strategy: Strategy | null) =>
      control().call(sessionsApi.choose, { sessionId, strategy }),
    wait: (ms: number) => void (aheadMs += ms),
    /** The user steps away until every cache has expired. */
    takeBreak,
    /** The same, the moment that this many more calls have been recorded. */
    takeBreakAfter: (calls: number) => void (breakAtCall = ledger.length + calls),
    /** `meanwhile` runs while the service is down. */
    async restart(meanwhile?: () => unknown) {
      await service.close(0);
      await meanwhile?.();
      service = await start({ dataDir, port });
    },
    cuts: (conversationId = MAIN_CONVERSATION) =>
      ledger.filter((call) => call.decision.action === 'cut' && call.conversationId === conversationId),
    /** The body of the newest call that reached the API. */
    last: () => api.calls().at(-1).body,

    /** A scripted client with a short system prompt, which can also read the files that Plateau saves. */
    client(options: Partial<ClientOptions> = {}) {
      const Read = (input) => {
        const path = String(input.file_path);
        const files = path.startsWith(saved) ? new Map([[path, readFileSync(path, 'utf8')]]) : client.files;
        return fileTools(client.options.project, files).Read(input);
      };
      const client = new ScriptedClient({ url, preambleLength: 6000, ...options, tools: { Read, ...options.tools } });
      return client;
    },
    /** One prompt, answered with these steps. */
    turn(client: ScriptedClient, prompt: Parameters<ScriptedClient['prompt']>[0], steps: Steps = []) {
      const { agentId, sessionId } = client.options;
      if (agentId) book.cueSubagent(steps, agentId);
      else book.cue(steps, sessionId);
      return client.prompt(prompt);
    },
  };
}
