// Drives the interactive client under a tmux server of its own. That client starts in auto mode.
import { startInTmux } from './tmux.ts';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CLAUDE_BINARY, DUMMY_KEY, type Sandbox } from './claude.ts';

export const DUMMY_PLAN_TOKEN = 'sk-ant-oat01-dummy-token-for-the-mock';

export interface TerminalOptions {
  /** The mock, or a proxy in front of it. */
  baseUrl: string;
  login?: 'key' | 'plan';
  /** In place of the client, such as `plateau run --`. */
  command?: string[];
  args?: string[];
  env?: Record<string, string>;
}

export type Terminal = Awaited<ReturnType<typeof openTerminal>>;

function skipOnboarding({ configDir, project }: Sandbox) {
  const state = {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: [DUMMY_KEY.slice(-20)], rejected: [] },
    projects: { [project]: { hasTrustDialogAccepted: true } },
  };
  writeFileSync(join(configDir, '.claude.json'), JSON.stringify(state));
}

/** Returns once the client waits for a prompt. If the test ends first, the client is ended with it. */
export async function openTerminal(sandbox: Sandbox, options: TerminalOptions) {
  const { baseUrl, login = 'key', command = [CLAUDE_BINARY], args = [] } = options;
  if (!baseUrl.startsWith('http://127.0.0.1:')) throw new Error('The client may only be pointed at loopback.');
  skipOnboarding(sandbox);
  const { ANTHROPIC_API_KEY, ...rest } = sandbox.env;
  const credential = login === 'key' ? { ANTHROPIC_API_KEY } : { CLAUDE_CODE_OAUTH_TOKEN: DUMMY_PLAN_TOKEN };
  const env = { ...rest, ...credential, ANTHROPIC_BASE_URL: baseUrl, ...options.env };
  const terminal = await startInTmux([...command, ...args], sandbox.project, env, '❯');
  await terminal.shows('auto mode on');
  return terminal;
}
