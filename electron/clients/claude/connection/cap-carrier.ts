// The mod carries the caps out, so they hold only where it is loaded.
import { BASE_URL } from '../settings/routing.ts';
import type { Carrier } from '../../../../shared/api/caps.ts';
import type { Caps } from '../../../../shared/caps.ts';
import type { CapsPlace } from '../../interfaces/caps.ts';
import { connect } from './connect.ts';
import { claudeConfigDir, MOD_FOLDERS, userSettingsFile } from '../locations.ts';
import { readConnection } from '../settings/configuration.ts';
import { modObstacle } from '../settings/mod-obstacles.ts';

export function carrierOf(place: CapsPlace, caps: Caps, version?: string): Carrier {
  const configDir = claudeConfigDir(place.env);
  const obstacle = modObstacle(place, version);
  if (obstacle) {
    const ownSettings = ownSettingsFor(caps);
    const instead = ownSettings ? ` Claude Code’s own settings come close, in ${userSettingsFile(configDir)}:` : '';
    return {
      state: 'blocked',
      explanation: `Caps need the mod, which cannot run here. ${obstacle}${instead}`,
      ownSettings,
    };
  }
  const connection = readConnection(configDir);
  if (connection?.dataDir !== place.dataDir) {
    const explanation = 'Claude Code is not connected, so the caps hold only in sessions that `plateau run` starts.';
    return { state: 'not-connected', explanation, ownSettings: null };
  }
  if (connection.mod) return { state: 'loaded', explanation: null, ownSettings: null };
  return {
    state: 'needs-mod',
    explanation: `Caps need Plateau’s mod beside the proxy. Loading it adds a folder to ${MOD_FOLDERS} in ${userSettingsFile(configDir)}. Sessions that are open now get it when they are resumed.`,
    ownSettings: null,
  };
}

/** Nothing else of the connection may change, whatever base URL this shell has. */
export async function loadMod({ env, ...place }: CapsPlace): Promise<void> {
  const upstream = readConnection(claudeConfigDir(env))?.proxy?.gateway ?? undefined;
  await connect({ ...place, env: { ...env, [BASE_URL]: undefined } }, { modBesideProxy: true, upstream });
}

/** They hold always, and none moves Explore alone. The two variables set a value, and so can also raise it. */
export function ownSettingsFor({ effort, subagentEffort, subagentModel }: Caps): string | null {
  const env = {
    ...(subagentEffort && { CLAUDE_CODE_SUBAGENT_EFFORT: subagentEffort }),
    ...(subagentModel && { CLAUDE_CODE_SUBAGENT_MODEL: subagentModel }),
  };
  const settings = { ...(effort && { maxEffortLevel: effort }), ...(Object.keys(env).length > 0 && { env }) };
  return Object.keys(settings).length > 0 ? JSON.stringify(settings, null, 2) : null;
}
