// The service's side of the mod: a caller of the pipeline, as the proxy is.
import { createEngine } from '../../../../core/engine/engine.ts';
import type { Work } from '../../../../core/work.ts';
import { createSavedFiles } from '../../../../store/saved-files.ts';
import type { Mod, ModCaller, ModPorts } from '../../../interfaces/mod.ts';
import { isDisconnected } from '../mod-sessions.ts';
import { modClient, policyForMod } from '../client.ts';
import { type CheckedEvent, eventSchema } from '../events.ts';
import type { Answer } from '../plugin/hooks/protocol.ts';
import { countCall } from './calls.ts';
import { compress } from './compression.ts';
import type { CallerContext } from './context.ts';
import { Conversations } from './conversations.ts';
import { inherit } from './inherited.ts';
import { propose } from './proposals.ts';
import { noteOutcome } from './troubles.ts';

export const claudeMod: Mod<CheckedEvent> = {
  events: eventSchema,
  isDisconnected: (dataDir, { who }) => isDisconnected(dataDir, who),
  createCaller,
};

function createCaller({ engine: options, ...ports }: ModPorts): ModCaller<CheckedEvent> {
  const conversations = new Conversations();
  const memory = { ...options.memory, ...createSavedFiles(ports.store, (id) => conversations.transcriptOf(id)) };
  const policyFor: typeof options.policyFor = (...session) => policyForMod(options.policyFor(...session));
  const engine = createEngine(modClient, { ...options, memory, policyFor });
  const context: CallerContext = {
    ...ports,
    engine,
    memory,
    policyFor,
    conversations,
    report: (incident) => options.report(incident),
  };
  return {
    inspect: (...ids) => engine.inspect(...ids),
    textOf: (...ids) => engine.textOf(...ids),
    forget(sessionIds) {
      engine.forget(sessionIds);
      conversations.forget(sessionIds);
    },
    answer: (event) => answer(event, context),
  };
}

function* answer(event: CheckedEvent, context: CallerContext): Work<Answer> {
  if (event.type === 'status') return { status: context.statusOf(event.who.sessionId) };
  if (event.type === 'outcome') return noteOutcome(event, context);
  if (event.type === 'inherit') return inherit(event, context.store);
  if (event.type === 'result') return compress(event, context);
  const held = context.conversations.extend(event.who, event.history);
  if (!held) return { needsAll: true };
  if (event.type === 'prepare') return yield* propose(event, held, context);
  yield* countCall(event, held, context);
  return { status: context.statusOf(event.who.sessionId) };
}
