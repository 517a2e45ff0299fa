import { homedir } from 'node:os';
import { variableSources } from '../clients/claude/settings/routing.ts';
import { NETWORK_VARIABLES, type Variables } from './network.ts';

/**
 * The proxy and certificate variables that Claude Code would see: its settings first, then the environment.
 * A source that names a variable in either case hides both spellings in the weaker ones.
 */
export function networkVariables(env: NodeJS.ProcessEnv): Variables {
  const sources = variableSources({ env, cwd: env.HOME || homedir() }).map(({ variables }) => variables);
  const entries = NETWORK_VARIABLES.map((name) => {
    const source = sources.find((variables) => variables[name.toUpperCase()] || variables[name.toLowerCase()]);
    return [name, source?.[name]];
  });
  return Object.fromEntries(entries);
}
