// `plateau run` gives its client a base URL of its own. The path names the run, so that its sessions can be told from
// others, and the user's gateway, so that the calls still reach it after the service has restarted.
import { sign } from './own-routes-client.ts';
import { OWN_PREFIX } from '../install/addresses.ts';

export interface Run {
  id: string;
  gateway: string | undefined;
}

const RUN_PATH = new RegExp(`^${OWN_PREFIX}run/(([\\w-]+)\\.([\\w-]*))\\.([\\w-]+)(/.*)?$`);

/** Signed, or any local program could have Plateau fetch from any address. */
export function runPrefix(token: string, { id, gateway = '' }: Run): string {
  const text = `${id}.${Buffer.from(gateway).toString('base64url')}`;
  return `${OWN_PREFIX}run/${text}.${sign(token, 'run', text)}`;
}

/** Undefined for a path that is no run's, or was not signed with this token. */
export function readRunPath(token: string, path: string): (Run & { rest: string }) | undefined {
  const [, text = '', id, gateway = '', signature, rest = '/'] = RUN_PATH.exec(path) ?? [];
  if (id === undefined || signature !== sign(token, 'run', text)) return undefined;
  return { id, gateway: Buffer.from(gateway, 'base64url').toString() || undefined, rest };
}
