// The entries that connecting adds, and why.
import { isLoopbackPort, loopbackUrl } from '../../../base/loopback.ts';
import type { Entry } from '../../../edits/format.ts';
import { hookCommand } from './hook-script.ts';
import { BASE_URL } from './levels.ts';

/** In seconds. A cold start, with a database to migrate, takes a few. */
const HOOK_TIMEOUT = 60;

export type PlannedEntry = Entry & { shown: string; reason: string };

export function baseUrlAt(port: number, prefix = ''): string {
  return `${loopbackUrl(port)}${prefix}/v1`;
}

export function namesAnyPort(url: string, ports: readonly (number | undefined)[]): boolean {
  return ports.some((port) => port !== undefined && isLoopbackPort(url, port));
}

export function urlEntry(port: number): PlannedEntry {
  const value = baseUrlAt(port);
  return {
    kind: 'value',
    path: [BASE_URL],
    value,
    shown: value,
    reason: 'Sends Codex through Plateau, on this computer',
  };
}

/** Codex keeps a hash of a hook that the user has trusted, so any change here makes every user trust it again. */
export function hookEntry(home: string): PlannedEntry {
  return {
    kind: 'item',
    path: ['hooks', 'SessionStart'],
    value: { hooks: [{ type: 'command', command: hookCommand(home), timeout: HOOK_TIMEOUT }] },
    shown: 'plateau/hook.sh',
    reason: 'Goes into hooks.json, beside that file. Starts Plateau if it is down, and restarts it after a crash',
  };
}
