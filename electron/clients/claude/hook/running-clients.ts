// The Claude Code processes that are running on a configuration folder.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { namesIn } from '../../../base/files.ts';
import { connectionFiles } from '../locations.ts';

/** Those in the client's own list, and those that ran our hook, since older clients keep no list. */
export function runningClients(configDir: string): number[] {
  const listed = [path.join(configDir, 'sessions'), connectionFiles(configDir).clients].flatMap(pidsIn);
  return [...new Set(listed)].filter(isAlive);
}

/** Sessions that began before connecting pick up the URL too, but have never run the hook. */
export async function watchRunningClients(configDir: string, servicePid: number): Promise<void> {
  for (const pid of runningClients(configDir)) {
    const words = [connectionFiles(configDir).hook, 'watch', String(pid), String(servicePid)];
    // Its own process group, or closing this terminal would end the watcher.
    await once(spawn('/bin/sh', words, { detached: true, stdio: 'ignore' }), 'exit');
  }
}

function pidsIn(folder: string): number[] {
  // After a restart of the computer, an id belongs to some other program.
  const bootedAt = Date.now() - os.uptime() * 1000;
  const isRecent = (name: string): boolean =>
    (fs.statSync(path.join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0) >= bootedAt;
  return namesIn(folder)
    .filter((name) => /^[1-9]\d*(\.json)?$/.test(name) && isRecent(name))
    .map((name) => parseInt(name, 10));
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
