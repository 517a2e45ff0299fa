// Asks the service whether a checkpoint is due.
import type { Host } from './host.ts';
import type { Answer, Delta, ModEvent, Occasion } from './protocol.ts';
import { askWithHistory } from './service.ts';
import { messagesOf, standpointOf, whoIs } from './session.ts';

export async function propose($: Host, occasion: Occasion, deadline?: number): Promise<Answer> {
  const [who, standpoint, model] = [await whoIs($), await standpointOf($), await $.session.model()];
  const event = (history: Delta): ModEvent => ({ type: 'prepare', ...standpoint, who, history, model, occasion });
  return askWithHistory($, who, await messagesOf($), event, deadline);
}
