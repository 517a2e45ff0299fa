// The whole service between a scripted client and the mock, with nothing left to chance: time, ids and path lengths.
import { mkdtempSync, rmSync } from 'node:fs';
import type { ClientOptions } from '../../electron/lab/mock/client.ts';
import { ScriptedClient } from '../../electron/lab/mock/client.ts';
import type { Steps } from '../../electron/lab/mock/playbook.ts';
import { createPlaybook } from '../../electron/lab/mock/playbook.ts';
import { startMockApi } from '../../electron/lab/mock/server.ts';
import { createClient } from '../../shared/api/client.ts';
import { sessionsApi } from '../../shared/api/sessions.ts';
import { settingsApi } from '../../shared/api/settings.ts';
import type { CallRecord, Incident } from '../../shared/calls.ts';
import type { Settings } from '../../shared/settings.ts';
import type { Strategy } from '../../shared/strategies.ts';
import { unsharedPort } from '../support/ports.ts';
import { onCleanUp, startTestService } from '../support/service.ts';

export const MINUTE = 60_000;
const START = Date.UTC(2026, 11, 25, 9);
const MS_A_CALL = 8000;

export type Scene = Awaited<ReturnType<typeof startScene>>;

/** Markers name saved files by their path, whose length counts as tokens. The system's own temporary folder varies. */
export function folderOfFixedLength(): string {
  const folder = mkdtempSync('/tmp/plateau-');
  onCleanUp(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

export async function startScene({ dataDir = folderOfFixedLength(), at = START } = {}) {
  let now = at;
  let toolCalls = 0;
  let planUsed: number | undefined;
  const book = createPlaybook();
  const api = await startMockApi({
    now: () => now,
    plan: () => (planUsed === undefined ? undefined : { fiveHour: (planUsed += 0.01), week: planUsed / 5 }),
    async model(request) {
      const reply = await book.model(request);
      const calls = reply.calls?.map((call) => ({ ...call, id: `toolu_${at.toString(36)}_${++toolCalls}` }));
      return { ...reply, calls };
    },
  });
  onCleanUp(() => api.close());

  const ledger: CallRecord[] = [];
  const incidents: Incident[] = [];
  const port = await unsharedPort();
  const start = () =>
    startTestService({
      upstream: api.url,
      dataDir,
      port,
      clock: () => now,
      onCall: (call) => ledger.push(call),
      onIncident: (incident) => incidents.push(incident),
    });
  let service = await start();
  const control = () => createClient({ url: service.controlUrl, token: service.token });

  return {
    api,
    book,
    dataDir,
    ledger,
    incidents,
    control,
    now: () => now,
    wait: (ms: number) => void (now += ms),
    configure: (changes: Partial<Settings>) => control().call(settingsApi.update, changes),
    choose: ({ sessionId }: ScriptedClient, strategy: Strategy | null) =>
      control().call(sessionsApi.choose, { sessionId, strategy }),
    /** From now on replies carry a plan's meters, which rise with each call. */
    reportPlanMeters: () => void (planUsed = 0.1),
    stop: () => service.close(),
    async restart() {
      await service.close();
      service = await start();
    },
    client: (options: Partial<ClientOptions> = {}) =>
      new ScriptedClient({
        url: service.proxyUrl,
        sessionId: 'golden-session',
        preambleLength: 6000,
        // A connection kept open would be dead after a restart.
        headers: { connection: 'close' },
        beforeCall: () => void (now += MS_A_CALL),
        ...options,
      }),
    /** One prompt, answered with these steps. */
    turn(client: ScriptedClient, prompt: Parameters<ScriptedClient['prompt']>[0], steps: Steps = []) {
      const { agentId, sessionId } = client.options;
      if (agentId) book.cueSubagent(steps, agentId);
      else book.cue(steps, sessionId);
      return client.prompt(prompt);
    },
  };
}
