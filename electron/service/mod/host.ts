// Takes the events of a client's mod to that client's own caller of the pipeline.
import type { Heard, Mod, ModCaller, ModPorts } from '../../clients/interfaces/mod.ts';
import { checkInput } from '../../control/support/handler.ts';
import type { Work } from '../../core/work.ts';
import { Pacer } from '../../proxy/pacer.ts';
import { statusOf } from './status.ts';

export interface ModHostOptions extends Omit<ModPorts, 'statusOf'> {
  onEvent(this: void, who: Heard['who']): void;
}

export interface ModHost {
  caller: ModCaller;
  /** Refuses an event of a shape that it does not know. */
  hear(input: unknown): Promise<object>;
}

export function createModHost(mod: Mod, { onEvent, ...ports }: ModHostOptions): ModHost {
  const { store, now } = ports;
  const caller = mod.createCaller({ ...ports, statusOf: (sessionId) => statusOf(store, sessionId, now()) });
  const pacer = new Pacer();

  function answer(event: Heard): Promise<object> {
    const { promise, resolve, reject } = Promise.withResolvers<object>();
    function* settling(): Work<void> {
      try {
        resolve(yield* caller.answer(event));
      } catch (error) {
        reject(error);
      }
    }
    pacer.run(event.who.sessionId, settling());
    return promise;
  }

  async function hear(input: unknown): Promise<object> {
    const event = checkInput(mod.events, input);
    if (mod.isDisconnected(store.dataDir, event)) return {};
    onEvent(event.who);
    return answer(event);
  }

  return { caller, hear };
}
