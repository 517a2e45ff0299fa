// Each client's side of the demo: a mock of its API, and scripted sessions that call it through Plateau.
import { ScriptedClient } from '../mock/client.ts';
import { createPlaybook } from '../mock/playbook.ts';
import { ScriptedCodex } from '../mock/responses/client.ts';
import { createResponsesPlaybook } from '../mock/responses/playbook.ts';
import { type ResponsesMock, startResponsesMock } from '../mock/responses/server.ts';
import { type MockApi, type MockOptions, startMockApi } from '../mock/server.ts';
import type { CodexSample } from './codex-samples.ts';
import type { Sample } from './sample.ts';

/** One function for each prompt, to be called in order. It settles when the model has answered. */
export type Turns = (() => Promise<void>)[];

export interface Playing {
  /** The client's base URL at Plateau. */
  url: string;
  beforeCall: () => Promise<void>;
  signal: AbortSignal;
}

export interface Player<Script> {
  upstream: string;
  open(sample: Script, playing: Playing): Turns;
  close(): Promise<void>;
}

type Setting = Pick<MockOptions, 'now' | 'planResetsAt'>;
type Limit = { start: number; dollars: number };

/** Each plan's meters start at a share, and rise with the list price of its calls. */
const PLANS = {
  claude: { fiveHour: { start: 0.05, dollars: 40 }, week: { start: 0.25, dollars: 120 } },
  codex: { fiveHour: { start: 0.02, dollars: 16 }, week: { start: 0.15, dollars: 42 } },
};

function metersOf(plan: typeof PLANS.claude, spent: number): { fiveHour: number; week: number } {
  const used = ({ start, dollars }: Limit): number => Math.min(0.99, start + spent / dollars);
  return { fiveHour: used(plan.fiveHour), week: used(plan.week) };
}

export async function startClaudePlayer(setting: Setting): Promise<Player<Sample>> {
  const playbook = createPlaybook();
  const api: MockApi = await startMockApi({
    ...setting,
    plan: () => metersOf(PLANS.claude, api.costUsd()),
    model: playbook.model,
    keep: false,
  });
  return {
    upstream: api.url,
    open({ client: options, files, turns }, playing) {
      const client = new ScriptedClient(
        { ...options, ...playing, login: 'subscription', lifetime: '1h', autoMode: true },
        files,
      );
      return turns.map(({ prompt, steps, subagent }) => async () => {
        playbook.cue(steps, client.sessionId);
        if (subagent) playbook.cueSubagent(subagent);
        await client.prompt(prompt);
      });
    },
    close: () => api.close(),
  };
}

export async function startCodexPlayer(setting: Setting): Promise<Player<CodexSample>> {
  const playbook = createResponsesPlaybook();
  const api: ResponsesMock = await startResponsesMock({
    ...setting,
    plan: () => metersOf(PLANS.codex, api.costUsd()),
    model: playbook.model,
    keep: false,
  });
  return {
    upstream: api.url,
    open({ turns, ...options }, playing) {
      const printed = turns.flatMap(({ steps }) => steps.flatMap(({ prints }) => prints ?? []));
      const client = new ScriptedCodex({ ...options, ...playing, run: () => printed.shift() ?? '' });
      return turns.map(({ prompt, steps }) => () => {
        playbook.cue(steps, client.threadId);
        return client.prompt(prompt);
      });
    },
    close: () => api.close(),
  };
}
