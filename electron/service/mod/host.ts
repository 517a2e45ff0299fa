// The service's side of the mod: each of its events enters the same pipeline as a request to the proxy.
import { LRUCache } from 'lru-cache';
import { type Decision, MAIN_CONVERSATION } from '../../../shared/calls.ts';
import { compresses, projects } from '../../../shared/strategies.ts';
import { claudeDialect } from '../../clients/claude/dialect/index.ts';
import {
  addRules,
  compressResults,
  type ModCall,
  modClient,
  policyForMod,
  usageOfStep,
} from '../../clients/claude/mod/client.ts';
import { planIn } from '../../clients/claude/mod/meters.ts';
import type { CheckedEvent } from '../../clients/claude/mod/events.ts';
import { USE_THE_PROXY } from '../../../shared/ways-in.ts';
import type { Answer, ClientUsage, Who } from '../../clients/claude/mod/plugin/hooks/protocol.ts';
import { holdsStubFor, stubsOf } from '../../clients/claude/mod/stubs.ts';
import { hold, NOTHING_TO_FOLD } from '../../core/strategy/decide.ts';
import { createSavedFiles, markNeeded } from '../../store/saved-files.ts';
import type { Rewrite } from '../../core/compression/compress.ts';
import { type CacheLifetime, CLAUDE_CACHE } from '../../clients/claude/wire/cache.ts';
import { createEngine } from '../../core/engine/engine.ts';
import type { Engine, EngineOptions } from '../../core/engine/ports.ts';
import { emptyHistory, extendHistory, type History } from '../../core/history/history.ts';
import { blocksOf, type Message } from '../../core/history/wire.ts';
import type { Work } from '../../core/work.ts';
import { Pacer } from '../../proxy/pacer.ts';
import { readSettings } from '../../store/settings.ts';
import type { Store } from '../../store/store.ts';
import { statusOf } from './status.ts';
import { accountOfSession } from '../../clients/claude/mod/account.ts';

/** What is held of a conversation between the mod's events. */
interface Held {
  messages: Message[];
  history?: History;
  lifetime?: CacheLifetime;
  lastCallAt?: number;
  /** What compression took out of each result that no call has carried yet. */
  compressed: Map<string, Rewrite['rules']>;
}

export interface ModHost extends Pick<Engine, 'inspect' | 'textOf' | 'forget'> {
  answer(this: void, event: CheckedEvent): Promise<Answer>;
}

/** A checkpoint that the mod has been given. It counts once a request shows the stub for this call. */
interface Offer {
  callId: string;
  decision: Decision;
}

const OFFER_NOTE = 'mod-offer';
const BETWEEN_TURNS = hold('between-turns', 'The mod makes a checkpoint only between turns, as the cache expires.');
const MOST_HELD = 24;
const EXPIRY_MARGIN_MS = 2000;
/** In place of the client's summary, a checkpoint has to leave room to work. */
const LARGEST_SHARE_OF_FULL = 0.6;
const NO_TROUBLE = { status: 200, extraUsage: [], priceFactor: 1, signatures: [], errorMessage: null };

const TROUBLES = {
  guarded: `Claude Code does not let the mod change a history here, so it stays idle. Managed settings and Team or Enterprise logins do that. ${USE_THE_PROXY}`,
  unanswered: `This version of Claude Code did not ask the mod for a checkpoint that it had started, and may have billed a summary. The mod makes no more checkpoints on this version. ${USE_THE_PROXY}`,
};

export function createModHost(store: Store, now: () => number, options: EngineOptions): ModHost {
  const transcripts = new LRUCache<string, string>({ max: MOST_HELD });
  const memory = { ...options.memory, ...createSavedFiles(store, (sessionId) => transcripts.get(sessionId)) };
  const engine = createEngine(modClient, {
    ...options,
    memory,
    policyFor: (...session) => policyForMod(options.policyFor(...session)),
  });
  const pacer = new Pacer();
  const conversations = new LRUCache<string, Held>({
    max: MOST_HELD,
    memoMethod: () => ({ messages: [], compressed: new Map() }),
  });
  const refOf = ({ sessionId, agentId }: Who) => ({ sessionId, conversationId: agentId ?? MAIN_CONVERSATION });
  const brokenNote = ({ version }: Who): string => `mod-unanswered ${version}`;

  function callOf(who: Who, held: Held, usage: ClientUsage, model: string, at: number): ModCall {
    const login = planIn(usage) ? 'subscription' : 'api-key';
    const lifetime = held.lifetime ?? usage.promptCache?.ttl ?? '5m';
    const account = login === 'subscription' ? accountOfSession(who.transcriptPath) : undefined;
    const caller = { ...refOf(who), at, agentType: null, model, login, account, via: 'mod' } as const;
    return { caller, messages: held.messages, folder: who.cwd, lifetime, window: usage.context.window };
  }

  /** The decision behind a checkpoint, on the first request that shows it. */
  function takenOffer(who: Who, { messages }: Held): Decision | undefined {
    const offer = JSON.parse(memory.readNote(refOf(who), OFFER_NOTE) ?? 'null') as Offer | null;
    if (!offer || !holdsStubFor(messages, offer.callId)) return undefined;
    memory.writeNote(refOf(who), OFFER_NOTE, 'null');
    return offer.decision;
  }

  function* recordCall({ who, usage, step, stopReason, ageMs }: CheckedEvent<'call'>, held: Held): Work<Answer> {
    const used = usageOfStep(step);
    if (used.cacheWrite1h + used.cacheWrite5m > 0) held.lifetime = used.cacheWrite1h > 0 ? '1h' : '5m';
    held.lastCallAt = now() - ageMs;
    const carried = held.messages
      .slice(-2)
      .flatMap(({ content }) => blocksOf(content).flatMap((block) => block.tool_use_id ?? []));
    const compressedByRule = addRules(carried.map((id) => held.compressed.get(id) ?? {}));
    for (const id of carried) held.compressed.delete(id);
    const decision =
      takenOffer(who, held) ??
      (projects(options.policyFor(who.sessionId, who.cwd).strategy) ? BETWEEN_TURNS : undefined);
    const exchange = yield* engine.account(callOf(who, held, usage, step.model, held.lastCallAt), {
      compressedByRule,
      decision,
    });
    held.history = exchange.body?.request.history;
    exchange.finish({ ...NO_TROUBLE, usage: used, stopReason, plan: planIn(usage) });
    yield* exchange.sent();
    return { status: statusOf(store, who.sessionId, now()) };
  }

  function* prepare({ who, usage, model, occasion }: CheckedEvent<'prepare'>, held: Held): Work<Answer> {
    if (memory.readNote(null, brokenNote(who)) !== undefined) return { reason: TROUBLES.unanswered };
    const mayAnswer = (): boolean =>
      store.read(readSettings).modAnswersCompaction && options.policyFor(who.sessionId, who.cwd).strategy === 'auto';
    if (occasion === 'full' && !mayAnswer()) return {};
    // The client's side calls keep the cache warm too, and only the client sees those.
    const coldAt = Math.max(
      usage.promptCache?.expiresAt ?? 0,
      (held.lastCallAt ?? 0) + CLAUDE_CACHE[held.lifetime ?? '5m'].lifetime.ms,
    );
    if (occasion === 'cold' && now() <= coldAt) return { waitMs: coldAt - now() + EXPIRY_MARGIN_MS };
    const call = callOf(who, held, usage, model.replace(/\[1m\]$/, ''), now());
    const draft = yield* engine.propose(call, { isAsked: occasion !== 'cold' });
    if (!draft?.isCut) return { reason: draft?.decision.detail };
    const before = draft.state.last?.footprint.tokens ?? 0;
    if (occasion === 'full' && draft.footprint.tokens > before * LARGEST_SHARE_OF_FULL) return {};
    const stubs = stubsOf(draft);
    const [callId] = Object.keys(stubs);
    if (!callId) return { reason: NOTHING_TO_FOLD.detail };
    markNeeded(store.dataDir, who.sessionId, draft.request.savedFolder, who.transcriptPath);
    memory.writeNote(refOf(who), OFFER_NOTE, JSON.stringify({ callId, decision: draft.decision } satisfies Offer));
    return { stubs };
  }

  function compress({ who, use, result }: CheckedEvent<'result'>, held: Held): Answer {
    const { strategy, neverFold } = options.policyFor(who.sessionId, who.cwd);
    if (!compresses(strategy)) return {};
    const opening: Message[] = held.messages.length > 0 ? held.messages : [{ role: 'user', content: 'Go on.' }];
    const round: Message[] = [
      { role: 'assistant', content: [use] },
      { role: 'user', content: [result] },
    ];
    const history = extendHistory(held.history ?? emptyHistory(claudeDialect), [...opening, ...round]);
    const rewrite = compressResults(history, neverFold).get(String(use.id));
    if (rewrite) held.compressed.set(String(use.id), rewrite.rules);
    return { text: rewrite?.text };
  }

  function* answer(event: CheckedEvent): Work<Answer> {
    const { who } = event;
    transcripts.set(who.sessionId, who.transcriptPath);
    const held = conversations.memo(`${who.sessionId}\n${who.agentId}`);
    if (event.type === 'trouble') {
      if (event.what === 'unanswered') memory.writeNote(null, brokenNote(who), '');
      options.report({ at: now(), kind: 'mod', sessionId: null, message: TROUBLES[event.what] });
      return {};
    }
    if (event.type === 'result') return compress(event, held);
    const { from, messages } = event.history;
    if (from > held.messages.length) return { needsAll: true };
    held.messages = [...held.messages.slice(0, from), ...messages];
    if (held.messages.length === 0) return { reason: 'There is no history yet.' };
    return yield* event.type === 'call' ? recordCall(event, held) : prepare(event, held);
  }

  return {
    inspect: (...ids) => engine.inspect(...ids),
    textOf: (...ids) => engine.textOf(...ids),
    forget(sessionIds) {
      engine.forget(sessionIds);
      for (const key of conversations.keys()) {
        if (sessionIds?.some((id) => key.startsWith(`${id}\n`)) ?? true) conversations.delete(key);
      }
    },
    answer(event) {
      const { promise, resolve, reject } = Promise.withResolvers<Answer>();
      function* settling(): Work<void> {
        try {
          resolve(yield* answer(event));
        } catch (error) {
          reject(error);
        }
      }
      pacer.run(event.who.sessionId, settling());
      return promise;
    },
  };
}
