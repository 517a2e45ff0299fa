import { existsSync, readFileSync } from 'node:fs';

/** False only once the process has let go of its ports and files. */
export function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
    if (!existsSync('/proc')) return true;
    // In a container, an orphan that has ended may never be reaped. It shows as a zombie as soon as its first thread
    // ends, while the others still hold its sockets.
    return !/^State:\s+Z[^]*^Threads:\s+1$/m.test(readFileSync(`/proc/${pid}/status`, 'utf8'));
  } catch {
    return false;
  }
}
