import type { AdviceId } from '../../../shared/api/advice.ts';
import type { ClientId } from '../../../shared/clients.ts';
import { ALL_CLIENTS } from '../../clients/registry.ts';

/** The client whose settings that piece changes. */
export function clientOf(id: AdviceId): ClientId {
  const client = ALL_CLIENTS.find(({ adviser }) => adviser.ids.includes(id));
  if (!client) throw new Error(`No client gives the advice ${id}.`);
  return client.id;
}
