// The real Claude Code, headless. The whole client runs in the sandbox, so its file tools are confined with its commands.
import fs from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { BASE_URL, routingVariables } from '../../../clients/claude/settings/routing.ts';
import { UserError } from '../../../base/user-error.ts';
import type { Argv } from '../sandbox/process.ts';
import { type Agent, type Assignment, HYPOTHESIS_RULE, RUN_SECONDS } from './agent.ts';

const KEEP_CHARACTERS = 200_000;
const ERROR_CHARACTERS = 500;
const resultSchema = z.object({ result: z.string() });

function isProgram(file: string): boolean {
  const entry = fs.statSync(file, { throwIfNoEntry: false });
  return entry !== undefined && entry.isFile() && (entry.mode & 0o111) !== 0;
}

/** The real path of the client that was named, or else of the one on the PATH. */
export function findClient(named: string | undefined, searchPath = ''): string {
  const folders = searchPath.split(path.delimiter).filter((folder) => path.isAbsolute(folder));
  const found = (named === undefined ? folders.map((folder) => path.join(folder, 'claude')) : [named]).find(isProgram);
  if (found) return fs.realpathSync(found);
  throw new UserError(
    named ? `${named} is not a program.` : 'Claude Code is not on the PATH. Install it, or name it with --claude.',
  );
}

function variablesFor({ api, workspace, commandSeconds }: Assignment): Record<string, string> {
  const commandMs = String(commandSeconds * 1000);
  return {
    ...Object.fromEntries(routingVariables(true, {}).map(({ name, value }) => [name, value])),
    [BASE_URL]: api.url,
    ANTHROPIC_API_KEY: api.key,
    CLAUDE_CONFIG_DIR: path.join(workspace.home, '.claude'),
    CLAUDE_CODE_TMPDIR: workspace.temporary,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    // Otherwise a command that reaches its limit runs on in the background.
    CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1',
    DISABLE_AUTOUPDATER: '1',
    BASH_DEFAULT_TIMEOUT_MS: commandMs,
    BASH_MAX_TIMEOUT_MS: commandMs,
    SHELL: '/bin/bash',
  };
}

function argumentsFor({ model, hypothesis, sessionId, saved }: Assignment, isFollowUp: boolean): string[] {
  return [
    ['--print', '--output-format', 'json'],
    ['--model', model],
    [isFollowUp ? '--resume' : '--session-id', sessionId],
    // The agent can write settings files, and those could grant it more or send the next prompt elsewhere.
    ['--setting-sources', '', '--strict-mcp-config'],
    ['--permission-mode', 'acceptEdits'],
    ['--allowedTools', 'Bash', `Read(/${saved}/**)`],
    ['--disallowedTools', 'WebFetch', 'WebSearch'],
    hypothesis ? ['--append-system-prompt', HYPOTHESIS_RULE] : [],
  ].flat();
}

function errorIn(output: string): string {
  try {
    return resultSchema.parse(JSON.parse(output.trim().split('\n').at(-1) ?? '')).result;
  } catch {
    return output.trim().slice(-ERROR_CHARACTERS) || 'Claude Code ended with no message.';
  }
}

export function claudeAgent(client: string): Agent {
  // An older client is a script, which loads files from beside it.
  const installed = /\.[cm]?js$/.test(client) ? path.dirname(client) : client;
  return async (assignment) => {
    const { sandbox, workspace, api, saved, signal } = assignment;
    const job = {
      env: variablesFor(assignment),
      readOnly: [installed, saved],
      endpoint: api,
      seconds: RUN_SECONDS,
      keep: KEEP_CHARACTERS,
      signal,
    };
    for (const [index, input] of assignment.prompts.entries()) {
      const argv: Argv = [client, ...argumentsFor(assignment, index > 0)];
      const { code, output } = await sandbox.run(workspace, argv, { ...job, input });
      if (code !== 0) throw new Error(errorIn(output));
    }
  };
}
