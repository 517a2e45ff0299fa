// Has a process of its own try the mod in the installed client. That needs the mock API, which only the command has.
import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { USE_THE_PROXY } from '../../../../shared/ways-in.ts';
import { messageOf } from '../../../base/user-error.ts';
import { cliCommand } from '../../../install/installation.ts';
import { failed, ok, type Verdict, warning } from '../../common/verdict.ts';
import type { Environment } from '../locations.ts';

export type Rehearsal = { outcome: 'made' } | { outcome: 'failed' | 'not-run'; why: string };

export async function checkCheckpoint({ PATH, TMPDIR }: Environment): Promise<Verdict> {
  const [program, ...command] = cliCommand();
  const rehearsal = await promisify(execFile)(program, [...command, 'doctor', '--rehearse-mod'], {
    env: { PATH, TMPDIR },
  })
    .then(({ stdout }) => JSON.parse(stdout) as Rehearsal)
    .catch((error: unknown): Rehearsal => ({ outcome: 'not-run', why: messageOf(error) }));
  if (rehearsal.outcome === 'made') return ok('The mod made a checkpoint in a throwaway session, against a mock API.');
  const why = rehearsal.why.replace(` ${USE_THE_PROXY}`, '');
  return rehearsal.outcome === 'failed'
    ? failed(`The mod made no checkpoint in a throwaway session. ${why}`, USE_THE_PROXY)
    : warning(
        `The mod could not be tried in a throwaway session. ${why}`,
        'Type /plateau-checkpoint in a long session to try it there.',
      );
}
