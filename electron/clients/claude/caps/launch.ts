// Whether a cap may choose a subagent's model. One that its launch or its definition names is kept.
import path from 'node:path';
import { type FreeLaunch, isLarger } from '../../../core/caps/decide.ts';
import { BUILT_IN_AGENTS, readAgents } from '../advice/agents.ts';
import { currentOf } from '../advice/models.ts';
import { configDirOfTranscript } from '../locations.ts';
import type { Spawn } from '../mod/plugin/hooks/caps-protocol.ts';
import type { Who } from '../mod/plugin/hooks/protocol.ts';

const EXPLORE = 'Explore';
/** The client runs its own Explore on the parent's model, but on none above this. */
const LARGEST_EXPLORER = 'opus';

export function modelCapOf(agentType: string): FreeLaunch['cap'] | undefined {
  if (agentType === EXPLORE) return 'exploreModel';
  const builtIn = BUILT_IN_AGENTS.get(agentType);
  return builtIn && !builtIn.model ? 'subagentModel' : undefined;
}

export function freeLaunchOf(spawn: Spawn, who: Who): FreeLaunch | undefined {
  const { agentType, definedBy, parentModel, defaultModel } = spawn;
  if (spawn.hasModel) return undefined;
  const inherited =
    defaultModel && defaultModel !== 'inherit' ? (currentOf(defaultModel) ?? defaultModel) : parentModel;
  if (definedBy !== 'engine') {
    const cap = agentType === EXPLORE ? 'exploreModel' : 'subagentModel';
    return namesNoModel(spawn, who) ? { cap, model: inherited } : undefined;
  }
  const cap = modelCapOf(agentType);
  if (cap !== 'exploreModel') return cap && { cap, model: inherited };
  return { cap, model: (isLarger(parentModel, LARGEST_EXPLORER) && currentOf(LARGEST_EXPLORER)) || parentModel };
}

/** The client does not show a mod the definition. One that cannot be found, as a plugin's, may name a model. */
function namesNoModel({ agentType, definedBy }: Spawn, { cwd, transcriptPath }: Who): boolean {
  const configDir = configDirOfTranscript(transcriptPath);
  const ofUser = definedBy === 'user' && configDir ? [configDir] : [];
  const ofProject = definedBy === 'project' ? foldersAbove(cwd).map((folder) => path.join(folder, '.claude')) : [];
  const definitions = [...ofUser, ...ofProject].flatMap(
    (folder) => readAgents(path.join(folder, 'agents')).get(agentType) ?? [],
  );
  return definitions.length > 0 && definitions.every(({ model }) => !model);
}

function foldersAbove(folder: string): string[] {
  const parent = path.dirname(folder);
  return parent === folder ? [folder] : [folder, ...foldersAbove(parent)];
}
