// The clients that give advice.
import type { AdviceId } from '../../../shared/api/advice.ts';
import { CLIENT_NAMES, type ClientId } from '../../../shared/clients.ts';
import { UserError } from '../../base/user-error.ts';
import type { Adviser } from '../../clients/interfaces/adviser.ts';
import { ALL_CLIENTS } from '../../clients/registry.ts';

export const ADVISERS: ReadonlyMap<ClientId, Adviser> = new Map(
  ALL_CLIENTS.flatMap(({ id, adviser }) => (adviser ? [[id, adviser] as const] : [])),
);

export function adviserOf(client: ClientId): Adviser {
  const adviser = ADVISERS.get(client);
  if (!adviser) throw new UserError(`Plateau has no advice for ${CLIENT_NAMES[client].name}.`);
  return adviser;
}

/** The client whose settings that piece changes. */
export function clientOf(id: AdviceId): ClientId {
  for (const [client, { ids }] of ADVISERS) if (ids.includes(id)) return client;
  throw new UserError(`No client gives the advice ${id}.`);
}
