// A client that can run code of Plateau's inside itself. That code sends events, and the service answers each.
import type { z } from 'zod';
import type { Engine, EngineOptions } from '../../core/engine/ports.ts';
import type { Work } from '../../core/work.ts';
import type { Store } from '../../store/store.ts';

/** All that the service needs to know of an event. */
export interface Heard {
  who: { sessionId: string; runId?: string };
}

export interface ModPorts {
  store: Store;
  now(this: void): number;
  /** The same as the proxy's engine has. */
  engine: EngineOptions;
  /** The session in one line, if it has made a call. */
  statusOf(this: void, sessionId: string): string | undefined;
}

export interface ModCaller<Event extends Heard = Heard> extends Pick<Engine, 'inspect' | 'textOf' | 'forget'> {
  /** One session's events are answered one at a time. */
  answer(event: Event): Work<object>;
}

export interface Mod<Event extends Heard = Heard> {
  events: z.ZodType<Event>;
  /** A session cannot be made to unload the mod, so after a disconnect it is the service that stops listening. */
  isDisconnected(dataDir: string, event: Event): boolean;
  createCaller(ports: ModPorts): ModCaller<Event>;
}
