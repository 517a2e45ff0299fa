// Drives the real Claude Code, as installed from npm, cut off from the machine's own settings, credentials and network.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, dirname, join } from 'node:path';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { throwawayFolder, writeFiles } from './folders.ts';
import { offline } from './offline.ts';

export const DUMMY_KEY = 'sk-ant-dummy-key-for-the-mock';

const clientPackage = `@anthropic-ai/claude-code-${process.platform}-${process.arch}/package.json`;
/** Only for a sandbox that has no network. */
export const BARE_CLAUDE = join(dirname(createRequire(import.meta.url).resolve(clientPackage)), 'claude');
export const CLAUDE_BINARY = offline(BARE_CLAUDE, { CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: '1' });

export interface Sandbox {
  home: string;
  configDir: string;
  /** The client's working directory. */
  project: string;
  /** A whole environment, with no base URL. Its PATH finds this Node and, as `claude`, the client from npm. */
  env: Record<string, string>;
}

/** A throwaway home, and a project that holds `files`. */
export function createSandbox(files: Record<string, string | Uint8Array> = {}): Sandbox {
  const root = throwawayFolder();
  const [home, configDir, project, bin, temporary] = ['home', 'home/.claude', 'project', 'bin', 'tmp'].map((name) => {
    mkdirSync(join(root, name));
    return join(root, name);
  });
  symlinkSync(CLAUDE_BINARY, join(bin, 'claude'));
  symlinkSync(process.execPath, join(bin, 'node'));
  writeFiles(project, files);
  const env = {
    HOME: home,
    CLAUDE_CONFIG_DIR: configDir,
    TMPDIR: temporary,
    CLAUDE_CODE_TMPDIR: temporary,
    PATH: [bin, '/usr/bin', '/bin'].join(delimiter),
    SHELL: '/bin/bash',
    LANG: 'C.UTF-8',
    ANTHROPIC_API_KEY: DUMMY_KEY,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
  };
  return { home, configDir, project, env };
}

export interface Finished {
  code: number | null;
  stdout: string;
  stderr: string;
}

/** Runs a program in the sandbox's project. If the test ends first, the program is ended with it. */
export async function runIn(
  sandbox: Sandbox,
  command: string,
  args: readonly string[],
  env: Record<string, string> = {},
  input: Readable = Readable.from([]),
): Promise<Finished> {
  const child = spawn(command, args, {
    cwd: sandbox.project,
    env: { ...sandbox.env, ...env },
  });
  input.pipe(child.stdin).on('error', () => {});
  onTestFinished(() => void child.kill('SIGKILL'));
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
  return { code, stdout, stderr };
}

export interface ClaudeOptions {
  prompt: string;
  /** The mock, or a proxy in front of it. Null only where the sandbox's settings name one. */
  baseUrl: string | null;
  model?: string;
  /** Tools allowed with no prompt. Naming Grep, Glob or a task tool also makes the client offer it. */
  tools?: string[];
  args?: string[];
  env?: Record<string, string>;
}

export interface ClaudeRun extends Finished {
  /** The agent's last answer, or the client's error. */
  result: string;
  sessionId: string;
  /** Calls that the client refused to make for want of permission. */
  denials: unknown[];
}

export function claudeArguments(options: Omit<ClaudeOptions, 'baseUrl'>): string[] {
  const { prompt, model, tools = ['Bash', 'Edit', 'Write', 'Agent', 'Skill'], args = [] } = options;
  const permissions = ['--permission-mode', 'default', '--allowedTools', tools.join(',')];
  return ['-p', prompt, '--output-format', 'json', ...permissions, ...(model ? ['--model', model] : []), ...args];
}

export function readClaudeRun(finished: Finished): ClaudeRun {
  const line = finished.stdout.split('\n').findLast((candidate) => candidate.startsWith('{'));
  const report = JSON.parse(line ?? '{}');
  return {
    ...finished,
    result: report.result ?? finished.stderr,
    sessionId: report.session_id,
    denials: report.permission_denials ?? [],
  };
}

/** One `claude -p`. Pass `args: ['--continue']` to carry on the sandbox's last session. */
export async function runClaude(sandbox: Sandbox, options: ClaudeOptions): Promise<ClaudeRun> {
  const { baseUrl, env } = options;
  const routing = baseUrl ?? readFileSync(join(sandbox.configDir, 'settings.json'), 'utf8');
  if (!routing.includes('://127.0.0.1:')) throw new Error('Nothing points the client at loopback, so it was not run.');
  const route = baseUrl === null ? {} : { ANTHROPIC_BASE_URL: baseUrl };
  return readClaudeRun(await runIn(sandbox, CLAUDE_BINARY, claudeArguments(options), { ...route, ...env }));
}
