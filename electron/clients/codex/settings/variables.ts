// Codex lays the variables in its `.env` over those that it was started with. That is how a network proxy is told to
// leave Plateau's address alone.
import { parseEnv } from 'node:util';
import { type LayeredFile, standingEntries } from '../../../edits/layers.ts';
import { readLayered, readLayers } from '../../../edits/record.ts';
import { readTextIfAny } from '../../../edits/user-file.ts';
import { exemptLoopback, type RoutingVariable } from '../../common/no-proxy.ts';
import type { Environment } from '../../interfaces/connector.ts';
import { CONNECTION, configurationOf } from './configuration.ts';
import type { PlannedEntry } from './entries.ts';
import { codexFiles, codexHome } from './locations.ts';

export const PROXY_IN_THE_WAY = 'A proxy is set, and Codex would send it the calls meant for Plateau.';

export function variablesInFile(env: Environment): Environment {
  return parseEnv(readTextIfAny(codexFiles(codexHome(env)).variables));
}

/** What a Codex started with this environment still lacks. */
export function missingExemptions(env: Environment): RoutingVariable[] {
  return exemptLoopback({ ...env, ...variablesInFile(env) }, ['HTTPS_PROXY', 'HTTP_PROXY', 'ALL_PROXY']);
}

/** Undefined unless Plateau has edited it. Most users' is never opened for editing, and some keep theirs as a pipe. */
export function editedVariables(home: string): LayeredFile | undefined {
  const { variables } = codexFiles(home);
  const isEdited = readLayers(configurationOf(home)).some(({ path }) => path === variables);
  return isEdited ? readLayered(configurationOf(home), variables) : undefined;
}

/** Lines that are there stay, since the proxy may be set only in some shells, or on some networks. */
export function planExemptions(env: Environment): [LayeredFile, PlannedEntry[]] | undefined {
  const home = codexHome(env);
  const wanted = missingExemptions(env).map(({ name, value, reason }): PlannedEntry => {
    const line = `${name}=${JSON.stringify(value)}`;
    return {
      kind: 'item',
      path: [name],
      value: line,
      shown: value,
      reason: `Goes into .env, beside that file. ${reason}`,
    };
  });
  if (wanted.length > 0) return [readLayered(configurationOf(home), codexFiles(home).variables), wanted];
  const file = editedVariables(home);
  return file && [file, standingEntries(file, CONNECTION).map((entry) => ({ ...entry, shown: '', reason: '' }))];
}
