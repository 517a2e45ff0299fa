import { type ClientId, DEFAULT_CLIENT } from '../../shared/clients.ts';
import { CLIENTS } from '../clients/registry.ts';
import { NETWORK_VARIABLES, type Variables } from './network.ts';

/**
 * The proxy and certificate variables that the client would see: its settings first, then the environment.
 * A source that names a variable in either case hides both spellings in the weaker ones.
 */
export function networkVariables(env: NodeJS.ProcessEnv, client: ClientId = DEFAULT_CLIENT): Variables {
  const sources = CLIENTS[client].connector.variableSources(env);
  const entries = NETWORK_VARIABLES.map((name) => {
    const source = sources.find((variables) => variables[name.toUpperCase()] || variables[name.toLowerCase()]);
    return [name, source?.[name]];
  });
  return Object.fromEntries(entries);
}
