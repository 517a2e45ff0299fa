// The way into the pipeline, for the proxy and the replay alike. It sees to faults and deletions.
import type { Work } from '../work.ts';
import type { Client, Passing } from './client.ts';
import { createContext } from './context.ts';
import { firstPromptOf } from './conversation.ts';
import { DraftExchange, passingExchange } from './exchange.ts';
import { FAULT, guardFor } from './faults.ts';
import { type HeldRequest, inspect, textOfItem } from './inspection.ts';
import type { ConversationRef } from './memory.ts';
import { draftAsAuto } from './observe.ts';
import { runPipeline, runUnchanged } from './pipeline.ts';
import type { Engine, EngineOptions, Exchange } from './ports.ts';
import { type Changes, runProposal, runSent } from './inside-client.ts';
import type { Draft } from './draft.ts';

/** For a caller that runs inside the client. Neither method throws. */
export interface InsideClient<Input, Body> {
  /** A request that has been sent already. Its exchange only takes the reply. */
  account(call: Input, changes: Changes): Work<Exchange<Body>>;
  /** The next request as it would be with a checkpoint, if one is due. Undefined after a fault. */
  propose(call: Input, terms: { isAsked: boolean }): Work<Draft | undefined>;
}

export function createEngine<Input, Source, Body>(
  client: Client<Input, Source, Body>,
  options: EngineOptions,
): Engine<Input, Body> & InsideClient<Input, Body> {
  const context = createContext(client, options);
  let deletions = 0;

  /** What was deleted during a pause must not be built on, so the work then starts again. */
  function* unlessDeleted<T>(start: () => Work<T>): Work<T> {
    const [seen, work] = [deletions, start()];
    while (deletions === seen) {
      const step = work.next();
      if (step.done) return step.value;
      yield step.value;
    }
    return yield* unlessDeleted(start);
  }

  function* exchangeForSent(call: Input, changes: Changes): Work<Exchange<Body>> {
    const caller = client.identify(call);
    const prepared = yield* guardFor(caller, options).runWork(runSent(call, changes, context));
    if (prepared && 'draft' in prepared) return new DraftExchange(prepared, undefined, context);
    return pass(prepared ?? { caller, decision: FAULT });
  }

  /** Each fault gives up more: first what is new, then the conversation's form. Only the first is news. */
  function* exchangeFor(call: Input): Work<Exchange<Body>> {
    const caller = client.identify(call);
    const [guard, quietly] = [guardFor(caller, options), guardFor(caller, { report() {} })];
    const prepared =
      (yield* guard.runWork(runPipeline(call, context))) ?? (yield* quietly.runWork(runUnchanged(call, context)));
    if (!prepared) return (yield* quietly.runWork(asWritten(call))) ?? pass({ caller, decision: FAULT });
    if (!('draft' in prepared)) return pass(prepared);
    const observes = prepared.draft.request.policy.strategy === 'observe';
    const asAuto = observes ? yield* guard.runWork(draftAsAuto(prepared, context)) : undefined;
    return new DraftExchange(prepared, asAuto, context);
  }

  function pass(passing: Passing): Exchange<Body> {
    const project = context.conversations.get(passing.caller)?.conversation.project ?? null;
    return passingExchange(passing, { kind: 'side', project, firstPrompt: null }, options);
  }

  /** The ledger still gets all that can be read of the call. */
  function* asWritten(call: Input): Work<Exchange<Body>> {
    const reading = yield* client.read(call, () => undefined);
    if (!('content' in reading)) return pass(reading);
    const { kind, project, history } = reading.content;
    const about = { kind, project: project(), firstPrompt: firstPromptOf(history) };
    return passingExchange({ caller: reading.caller, decision: FAULT }, about, options);
  }

  function heldRequest(ref: ConversationRef): HeldRequest | undefined {
    const { last } = context.conversations.get(ref) ?? {};
    if (!last?.draft) return undefined;
    return {
      draft: last.draft,
      preamble: client.preambleOf?.(last.source) ?? [],
    };
  }

  return {
    prepare: (call) => unlessDeleted(() => exchangeFor(call)),
    account: (call, changes) => unlessDeleted(() => exchangeForSent(call, changes)),
    propose: (call, terms) =>
      unlessDeleted(() => guardFor(client.identify(call), options).runWork(runProposal(call, terms, context))),
    inspect(sessionId, conversationId, onlyIfHeld) {
      const held = heldRequest({ sessionId, conversationId });
      return held || !onlyIfHeld ? inspect(options.memory, { sessionId, conversationId }, held) : undefined;
    },
    textOf(sessionId, conversationId, itemId) {
      const held = heldRequest({ sessionId, conversationId });
      return held && textOfItem(held, itemId);
    },
    forget(sessionIds) {
      deletions++;
      context.conversations.forget(sessionIds);
    },
  };
}
