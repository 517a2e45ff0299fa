// When the user's own client compacts, which is where a baseline has to compact too.
import { homedir } from 'node:os';
import { LRUCache } from 'lru-cache';
import { guardedFolders, isGuarded } from '../base/guarded-folders.ts';
import type { Provider } from '../clients/interfaces/provider.ts';
import type { EngineOptions } from '../core/engine/ports.ts';

/** Every call asks, and settings seldom change. */
const READ_AGAIN_MS = 60_000;

export function chosenCompactionOf(provider: Provider, env: NodeJS.ProcessEnv): EngineOptions['compactionChosen'] {
  const known = new LRUCache<string, { size: number | undefined }>({ max: 200, ttl: READ_AGAIN_MS });
  return (model, project, { checkGuardedFolders }) => {
    const mayLook = project !== null && (checkGuardedFolders || !isGuarded(project, guardedFolders(env)));
    const cwd = mayLook ? project : (env.HOME ?? homedir());
    const key = `${model} ${cwd}`;
    const found = known.get(key) ?? { size: provider.compactionChosen?.(model, { env, cwd }) };
    if (!known.has(key)) known.set(key, found);
    return found.size;
  };
}
