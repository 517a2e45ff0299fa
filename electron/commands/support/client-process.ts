import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { constants, tmpdir } from 'node:os';
import { join } from 'node:path';
import { OWNER_ONLY_FILE } from '../../base/files.ts';
import { codeOf, EXIT_CODES, messageOf, UserError } from '../../base/user-error.ts';
import type { ClientArguments } from '../../clients/claude/settings/flag.ts';
import { STOP_SIGNALS } from './process.ts';

/** Runs Claude Code on this terminal, and gives its exit code. */
export async function runClient({ others, settings, isPrivate }: ClientArguments): Promise<number> {
  const json = JSON.stringify(settings);
  if (!isPrivate) return spawnClient(['--settings', json, ...others]);
  const folder = mkdtempSync(join(tmpdir(), 'plateau-run-'));
  try {
    const file = join(folder, 'settings.json');
    writeFileSync(file, json, { mode: OWNER_ONLY_FILE });
    return await spawnClient(['--settings', file, ...others]);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

async function spawnClient(args: string[]): Promise<number> {
  const child = spawn('claude', args, { stdio: 'inherit' });
  const passOn = (signal: NodeJS.Signals): void => {
    // A terminal has sent its Ctrl-C to the client too, and a second one would mean "quit".
    if (signal !== 'SIGINT' || !process.stdin.isTTY) child.kill(signal);
  };
  for (const signal of STOP_SIGNALS) process.on(signal, passOn);
  try {
    const [code, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
    return code ?? 128 + constants.signals[signal];
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') throw new UserError(`Cannot start Claude Code: ${messageOf(error)}`);
    throw new UserError('There is no `claude` on the PATH. Install Claude Code, or add its folder to the PATH.', {
      exitCode: EXIT_CODES.notFound,
    });
  } finally {
    for (const signal of STOP_SIGNALS) process.off(signal, passOn);
  }
}
