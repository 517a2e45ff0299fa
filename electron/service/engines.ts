// An engine for each client. They share the store, and each records its calls under its own client's name.
import { chosenCompactionOf } from './chosen-compaction.ts';
import type { ClientId } from '../../shared/clients.ts';
import type { ApiBody, ApiCall } from '../clients/interfaces/provider.ts';
import { ALL_CLIENTS } from '../clients/registry.ts';
import type { Control } from '../control/control.ts';
import { createEngine } from '../core/engine/engine.ts';
import type { Engine, EngineOptions } from '../core/engine/ports.ts';
import type { ServiceOptions } from './types.ts';

export type Engines = Record<ClientId, Engine<ApiCall, ApiBody>>;

export function createEngines(
  common: EngineOptions,
  control: Control,
  { onCall, env = process.env }: ServiceOptions,
): Engines {
  const entries = ALL_CLIENTS.map(({ id, provider }) => [
    id,
    createEngine(provider.createClient(control.keepTraits), {
      ...common,
      compactionChosen: chosenCompactionOf(provider, env),
      planOf: (account) => control.planOf(account, id),
      record(call, metered) {
        control.record(call, metered, id);
        onCall?.(call);
      },
    }),
  ]);
  return Object.fromEntries(entries) as Engines;
}

type Viewed = Pick<Engine, 'inspect' | 'textOf' | 'forget'>;

/** Several engines as one, for the Inspector. One that holds a conversation's request knows more than the store does. */
export function viewOf(engines: () => readonly Viewed[]): Viewed {
  function first<T>(ask: (engine: Viewed) => T | undefined): T | undefined {
    for (const engine of engines()) {
      const answer = ask(engine);
      if (answer !== undefined) return answer;
    }
    return undefined;
  }
  return {
    inspect: (sessionId, conversationId) =>
      first((engine) => engine.inspect(sessionId, conversationId, true)) ??
      engines().at(-1)?.inspect(sessionId, conversationId),
    textOf: (...ids) => first((engine) => engine.textOf(...ids)),
    forget: (ids) => engines().forEach((engine) => engine.forget(ids)),
  };
}
