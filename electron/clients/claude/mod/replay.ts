// Plays a recording as a client with the mod would send it: results compressed as they come, and a checkpoint only
// where a prompt finds the cache cold. The mod's own code applies that checkpoint, to rows like the client's.
import { claudeDialect } from '../dialect/index.ts';
import { addRules, compressResults, modClient, policyForMod } from './client.ts';
import type { Row } from './plugin/hooks/host.ts';
import { withStubs } from './plugin/hooks/rows.ts';
import { stubsOf } from './stubs.ts';
import { type CacheLifetime, CLAUDE_CACHE } from '../wire/cache.ts';
import type { Draft } from '../../../core/engine/draft.ts';
import type { Changes } from '../../../core/engine/inside-client.ts';
import { rewritten } from '../../../core/engine/layout.ts';
import { emptyHistory, extendHistory, type History } from '../../../core/history/history.ts';
import { type Block, blocksOf, type Message, textOf } from '../../../core/history/wire.ts';
import type { EngineSender, PlayedRequest, Recording } from '../../interfaces/transcripts.ts';
import { MAIN_CONVERSATION } from '../../../../shared/calls.ts';
import { createEngine } from '../../../core/engine/engine.ts';
import type { EngineOptions } from '../../../core/engine/ports.ts';
import { withoutPause } from '../../../core/work.ts';
import { INTERACTIVE_WINDOW } from '../wire/compaction.ts';

export function sendViaMod({ sessionId, conversationId }: Recording, options: EngineOptions): EngineSender {
  const policy = policyForMod(options.policyFor(sessionId, null));
  const engine = createEngine(modClient, { ...options, policyFor: () => policy });
  const client = new ClientHistory();
  return (request) => {
    const { at, model, cache, preambleTokens } = request;
    const lifetime: CacheLifetime = cache === CLAUDE_CACHE['1h'] ? '1h' : '5m';
    const caller = { at, sessionId, conversationId, agentType: null, model, login: 'api-key' } as const;
    const call = { caller, folder: null, lifetime, window: INTERACTIVE_WINDOW, preambleTokens };
    // A subagent has no turns to cut between.
    const changes = client.advance(request, policy.neverFold, (messages) =>
      conversationId === MAIN_CONVERSATION
        ? withoutPause(engine.propose({ ...call, messages }, { isAsked: false }))
        : undefined,
    );
    return {
      exchange: withoutPause(engine.account({ ...call, messages: client.messages }, changes)),
      view: client.hasCut ? client.messages.flatMap(({ content }) => blocksOf(content)) : undefined,
      rewrote: changes.decision !== undefined,
    };
  };
}

/** The client gives each block a row, but for the notices after a result, which are tied to that result's row. */
function rowsOf(messages: readonly Message[]): Map<Row, Block[]> {
  const rows = new Map<Row, Block[]>();
  for (const { role, content } of messages) {
    let result: Block[] | undefined;
    for (const block of blocksOf(content)) {
      if (result && block.type !== 'tool_result') result.push(block);
      else {
        const { id, tool_use_id } = block;
        const row: Row = {
          role: role === 'assistant' ? role : 'user',
          text: block.type === 'text' ? textOf(block) : '',
          toolUses: id ? [{ tool_use_id: id }] : [],
          toolResults: tool_use_id ? [{ tool_use_id, text: textOf(block), isError: block.is_error === true }] : [],
        };
        rows.set(row, [block]);
        if (tool_use_id) result = rows.get(row);
      }
    }
  }
  return rows;
}

/** Undefined where the mod would make no checkpoint of it. */
function applied(draft: Draft, messages: readonly Message[]): Message[] | undefined {
  const before = rowsOf(messages);
  const rows = withStubs([...before.keys()], stubsOf(draft), messages);
  const after: { role: Row['role']; content: Block[] }[] = [];
  for (const row of rows ?? []) {
    const made = (row.toolResults ?? []).map(
      ({ tool_use_id, text, isError }): Block => ({
        type: 'tool_result',
        tool_use_id,
        content: text,
        is_error: isError,
      }),
    );
    if (after.at(-1)?.role !== row.role) after.push({ role: row.role, content: [] });
    after.at(-1)?.content.push(...(before.get(row) ?? made));
  }
  return rows && after;
}

/** The client's own history, which follows the recording's except where the mod has changed it. */
class ClientHistory {
  messages: Message[] = [];
  hasCut = false;
  #history = emptyHistory(claudeDialect);
  #last: PlayedRequest | undefined;

  /** Brings the messages up to this request, and says what was done to them. */
  advance(
    request: PlayedRequest,
    exempt: readonly string[],
    propose: (messages: readonly Message[]) => Draft | undefined,
  ): Changes {
    const { history, at, cache } = request;
    const last = this.#last && continues(history, this.#last.history) ? this.#last : undefined;
    if (!last) [this.messages, this.hasCut] = [[], false];
    this.#last = request;
    const added = history.turns.slice(last?.history.turns.length).map(({ source }) => source);
    const isCold = last && history.rounds.at(-1)?.calls.length === 0 && at - last.at > cache.lifetime.ms;
    if (isCold) this.messages = [...this.messages, ...added.splice(0, 1)];
    const draft = isCold ? propose(this.messages) : undefined;
    const cut = draft?.isCut && applied(draft, this.messages);
    if (cut) [this.messages, this.hasCut] = [cut, true];

    this.#history = extendHistory(this.#history, [...this.messages, ...added]);
    const rewrites = compressResults(this.#history, exempt);
    const compressed = added.map((message) => ({
      ...message,
      content: blocksOf(message.content).map((block) => {
        const text = rewrites.get(block.tool_use_id ?? '')?.text;
        return text === undefined ? block : rewritten(block, text);
      }),
    }));
    this.messages = [...this.messages, ...(rewrites.size > 0 ? compressed : added)];
    const compressedByRule = addRules([...rewrites.values()].map(({ rules }) => rules));
    return { compressedByRule, decision: cut ? draft.decision : undefined };
  }
}

function continues(history: History, earlier: History): boolean {
  return history.turns[earlier.turns.length - 1]?.source === earlier.turns.at(-1)?.source;
}
