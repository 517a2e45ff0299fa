import { execFile } from 'node:child_process';
import path from 'node:path';
import { promisify } from 'node:util';
import { findService } from '../../../instance/discovery.ts';
import { CLIENT } from '../settings/configuration.ts';

/**
 * How many Codex processes may hold Plateau's address. Codex keeps no list of them, so once it has called this service,
 * all of the user's are counted. To count too many only keeps a service running for longer.
 */
export async function openSessions(dataDir: string): Promise<number> {
  if (!(await findService(dataDir))?.callers.includes(CLIENT)) return 0;
  const listed = promisify(execFile)('/bin/ps', ['-U', String(process.getuid?.()), '-o', 'comm=']);
  const programs = await listed.then(
    ({ stdout }) => stdout.split('\n'),
    () => ['codex'],
  );
  return programs.filter((program) => path.basename(program.trim()) === 'codex').length;
}
