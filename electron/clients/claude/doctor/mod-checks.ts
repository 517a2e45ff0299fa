// Whether the mod can make a checkpoint here: by the settings, by what real sessions have shown, and by trying it.
import { USE_THE_PROXY } from '../../../../shared/ways-in.ts';
import { findService, readServiceFile } from '../../../instance/discovery.ts';
import { listIncidents } from '../../../store/incidents.ts';
import { readOnce } from '../../../store/reader.ts';
import { failed, fromMessage, type Verdict } from '../../common/verdict.ts';
import { MOD_FOLDERS } from '../locations.ts';
import { rivalIn } from '../mod/other-mods.ts';
import { variablesOf } from '../settings/file.ts';
import { readLevel, settingsLevels } from '../settings/levels.ts';
import { modObstacle } from '../settings/mod-obstacles.ts';
import type { ClientContext } from '../settings/routing.ts';
import { checkCheckpoint } from './rehearsal.ts';

export async function checkMod(context: ClientContext, version: string | undefined): Promise<Verdict[]> {
  // Managed settings hold in a throwaway home too, and may name a real gateway, so nothing is tried under them.
  const obstacle = modObstacle(context, version);
  if (obstacle) return [failed(obstacle, USE_THE_PROXY)];
  const troubles = [checkOrder(context) ?? (await checkIncidents(context)), await checkSocket(context)];
  return [...troubles.filter((trouble) => trouble !== undefined), await checkCheckpoint(context.env)];
}

function checkOrder(context: ClientContext): Verdict | undefined {
  const lists = settingsLevels(context).map((level) => variablesOf(readLevel(level).env)[MOD_FOLDERS]);
  const rival = rivalIn(lists.find(Boolean), context.dataDir);
  if (!rival) return undefined;
  const fix = "Run `plateau connect --via mod`, which puts Plateau's first.";
  return failed(`The mod in ${rival} is loaded ahead of Plateau's, and would answer its /compact.`, fix);
}

/** Such an incident ends when a checkpoint works. */
async function checkIncidents({ dataDir }: ClientContext): Promise<Verdict | undefined> {
  const incidents = await readOnce(dataDir, listIncidents).catch(() => []);
  const open = incidents.find(({ kind, dismissed }) => kind === 'mod' && !dismissed);
  return open && fromMessage(open.message);
}

async function checkSocket({ dataDir }: ClientContext): Promise<Verdict | undefined> {
  if (!(await findService(dataDir)) || readServiceFile(dataDir)?.socket) return undefined;
  const fix = 'Quit Plateau and start it again. It needs to write to the folder for temporary files.';
  return failed('The service has no socket for the mod, so the mod sends it nothing.', fix);
}
