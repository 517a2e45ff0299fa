// Runs a program under a tmux server of its own.
import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished } from 'vitest';
import { isRunning } from './processes.ts';

/** `promptSign` stands before what the user types. If the test ends first, the program is ended with it. */
export async function startInTmux(command: string[], cwd: string, env: Record<string, string>, promptSign: string) {
  const server = ['-S', join(env.TMPDIR, randomUUID().slice(0, 8)), '-f', '/dev/null'];
  // Homebrew's tmux is not on the sandbox's PATH.
  const serverEnv = { ...env, PATH: `${env.PATH}:/opt/homebrew/bin:/usr/local/bin` };
  const tmux = async (...words: string[]) =>
    (await promisify(execFile)('tmux', [...server, ...words], { env: serverEnv, cwd })).stdout;

  const session = ['new-session', '-d', '-x', '160', '-y', '60', '-P', '-F', '#{pane_pid}'];
  const pid = Number(await tmux(...session, '/usr/bin/env', ...command));
  const screen = () => tmux('capture-pane', '-p', '-J', '-S', '-');
  const shows = (text: string | RegExp) => expect.poll(screen, { interval: 100, timeout: 60_000 }).toMatch(text);
  async function close() {
    if (isRunning(pid)) process.kill(pid, 'SIGTERM');
    await expect.poll(() => isRunning(pid)).toBe(false);
  }
  async function type(text: string) {
    await tmux('send-keys', '-l', text);
    await shows(new RegExp(`${promptSign}\\s${text.replace(/\W/g, '\\$&')}`));
    await tmux('send-keys', 'Enter');
  }
  onTestFinished(close);

  return {
    screen,
    press: (key: string) => tmux('send-keys', key),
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
