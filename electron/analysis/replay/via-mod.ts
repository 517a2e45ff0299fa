// Plays a recording as a client with the mod would send it: results compressed as they come, and a checkpoint only
// where a prompt finds the cache cold.
import { addRules, compressResults, type ModCall } from '../../clients/claude/mod/client.ts';
import { claudeDialect } from '../../clients/claude/dialect/index.ts';
import { LIFETIME_MS } from '../../core/cost/cache.ts';
import { isSentTurn, rewritten } from '../../core/engine/layout.ts';
import type { Draft } from '../../core/engine/draft.ts';
import type { Caller } from '../../core/engine/request.ts';
import { emptyHistory, extendHistory, type History } from '../../core/history/history.ts';
import { blocksOf, type Message } from '../../core/history/wire.ts';
import { blockOf } from '../../core/projection/head.ts';
import type { PlayedRequest } from './play.ts';

function messagesOf({ layout, request }: Draft): Message[] {
  return layout.messages.map((message) =>
    isSentTurn(message)
      ? {
          role: message.turn.source.role,
          content: message.blocks.map(({ entry, text }) =>
            text === undefined ? entry.block : rewritten(entry.block, text),
          ),
        }
      : { role: message.role, content: message.pieces.map((piece) => blockOf(piece, request.history)) },
  );
}

/** The client's own history, which follows the recording's except where the mod has changed it. */
export class OwnHistory {
  messages: Message[] = [];
  hasCut = false;
  #history = emptyHistory(claudeDialect);
  #last: PlayedRequest | undefined;

  /** `offer` runs the pipeline on a call that stands for the next. */
  next(
    request: PlayedRequest,
    caller: Caller,
    window: number,
    exempt: readonly string[],
    offer: (call: ModCall) => Draft | undefined,
  ): ModCall {
    const { history, at, lifetime, preambleTokens } = request;
    const last = this.#last && continues(history, this.#last.history) ? this.#last : undefined;
    if (!last) [this.messages, this.hasCut] = [[], false];
    this.#last = request;
    const call = { caller, folder: null, lifetime, window, preambleTokens };
    const added = history.turns.slice(last?.history.turns.length).map(({ source }) => source);
    const [reply] = added;
    if (last && reply && history.rounds.at(-1)?.calls.length === 0 && at - last.at > LIFETIME_MS[lifetime]) {
      const draft = offer({
        ...call,
        messages: [...this.messages, reply],
        own: { moment: 'cold', compressedByRule: {} },
      });
      // The draft ends with the reply, which is yet to be added, and a stand-in for the prompt.
      if (draft?.cut) [this.messages, this.hasCut] = [messagesOf(draft).slice(0, -1), Boolean(added.shift())];
    }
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
    return { ...call, messages: this.messages, own: { moment: 'sent', compressedByRule } };
  }
}

function continues(history: History, earlier: History): boolean {
  return history.turns[earlier.turns.length - 1]?.source === earlier.turns.at(-1)?.source;
}
