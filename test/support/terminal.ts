// Drives the interactive client under a tmux server of its own. That client starts in auto mode.
import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished } from 'vitest';
import { CLAUDE_BINARY, DUMMY_KEY, type Sandbox } from './claude.ts';
import { isRunning } from './processes.ts';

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
  const server = ['-S', join(sandbox.env.TMPDIR, randomUUID().slice(0, 8)), '-f', '/dev/null'];
  // Homebrew's tmux is not on the sandbox's PATH.
  const serverEnv = { ...env, PATH: `${env.PATH}:/opt/homebrew/bin:/usr/local/bin` };
  const tmux = async (...words: string[]) =>
    (await promisify(execFile)('tmux', [...server, ...words], { env: serverEnv, cwd: sandbox.project })).stdout;

  const session = ['new-session', '-d', '-x', '160', '-y', '60', '-P', '-F', '#{pane_pid}'];
  const pid = Number(await tmux(...session, '/usr/bin/env', ...command, ...args));
  const screen = () => tmux('capture-pane', '-p', '-J', '-S', '-');
  const shows = (text: string | RegExp) => expect.poll(screen, { interval: 100, timeout: 60_000 }).toMatch(text);
  async function close() {
    if (isRunning(pid)) process.kill(pid, 'SIGTERM');
    await expect.poll(() => isRunning(pid)).toBe(false);
  }
  async function type(text: string) {
    await tmux('send-keys', '-l', text);
    await shows(new RegExp(`❯\\s${text.replace(/\W/g, '\\$&')}`));
    await tmux('send-keys', 'Enter');
  }
  onTestFinished(close);
  await shows('auto mode on');

  return {
    screen,
    shows,
    type,
    close,
    /** Sends a prompt, and waits for the words that end its turn. */
    async ask(prompt: string, answer: string) {
      await type(prompt);
      await shows(answer);
      await expect.poll(screen, { interval: 100 }).not.toMatch('esc to interrupt');
    },
  };
}
