import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { UserError } from '../../../base/user-error.ts';
import { OWN_PREFIX } from '../../../install/addresses.ts';
import { runningClients } from '../hook/running-clients.ts';
import { LAUNCH_URL } from '../hook/script.ts';
import type { UserFile } from '../../../edits/format.ts';
import { decodeJson } from '../../../edits/json/format.ts';
import { variablesIn } from './file.ts';
import { BASE_URL } from './routing.ts';
import { shownUrl } from '../../common/urls.ts';

/** An open session takes up Plateau's URL in mid-turn, where no hook can stop one that was started for another gateway. */
export function checkOpenSessions(settings: UserFile, expected: (string | undefined)[]): void {
  // A URL in the settings outranks the one that a session was started with.
  if (variablesIn(decodeJson(settings).text)[BASE_URL]) return;
  for (const pid of runningClients(path.dirname(settings.path))) {
    const url = execFileSync('/bin/sh', ['-c', `${LAUNCH_URL}\nlaunch_url ${pid} 2>/dev/null`], {
      encoding: 'utf8',
    }).trim();
    if (!url || url.includes(OWN_PREFIX) || expected.some((each) => each && shownUrl(each) === shownUrl(url))) continue;
    throw new UserError(
      `An open Claude Code session (process ${pid}) uses ${shownUrl(url)}, and connecting would send its key elsewhere. End that session, then connect.`,
    );
  }
}
