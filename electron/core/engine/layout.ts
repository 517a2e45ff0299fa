// The messages that a form makes of a history.
import { LRUCache } from 'lru-cache';
import { type Entry, type History, openingOf, type Turn } from '../history/history.ts';
import { mediaOf, partsOf } from '../history/result.ts';
import { blockTokens } from '../history/tokens.ts';
import { type Block, isThinking } from '../history/wire.ts';
import type { HeadMessage } from '../projection/fold.ts';
import { NO_REWRITES, type Checkpoint, FIRST_FORM, type Journal, type Rewrites } from './journal.ts';

/** One of the client's messages as it is sent. */
export interface SentTurn {
  turn: Turn;
  blocks: readonly { entry: Entry; text: string | undefined }[];
  changed: boolean;
  rewritten: boolean;
  tokens: number;
  /** The length of each image and document in it. */
  media: readonly number[];
}

export type SentMessage = SentTurn | HeadMessage;

export interface Layout {
  checkpoint: Checkpoint | undefined;
  form: string;
  messages: readonly SentMessage[];
  /** What comes before the first reply, which no checkpoint changes. */
  opening: { messages: number; tokens: number };
  /** How many messages the next checkpoint will leave as they are, and their estimated tokens. */
  stableMessages: number;
  stableTokens: number;
  tokens: number;
  /** The turns after the head. */
  tail: readonly SentTurn[];
}

export function isSentTurn(message: SentMessage): message is SentTurn {
  return 'turn' in message;
}

export function rewritten(block: Block, text: string): Block {
  return block.type === 'text' ? { ...block, text } : { ...block, content: text };
}

/** The form in force, the one before it, and those of a quote's two ways out. */
const REMEMBERED_FORMS = 4;

/** Remembers how each turn is laid out under the latest forms, so that a request costs only its new turns. */
export class Layouts {
  readonly #journal: Journal;
  readonly #forms = new LRUCache<string, WeakMap<Turn, SentTurn>>({
    max: REMEMBERED_FORMS,
    memoMethod: () => new WeakMap(),
  });

  constructor(journal: Journal) {
    this.#journal = journal;
  }

  of(history: History, checkpoint: Checkpoint | undefined, rewrites: Rewrites): Layout {
    const form = checkpoint?.id ?? FIRST_FORM;
    const laidOut = this.#forms.memo(form);
    // Within one form only the newest round's blocks can gain a rewrite.
    for (const turn of history.rounds.at(-1)?.answers ?? []) laidOut.delete(turn);
    const head = checkpoint?.head;
    const opening = openingOf(history);
    const send = (turn: Turn): SentTurn => {
      const sent = laidOut.get(turn) ?? this.#sent(turn, checkpoint, rewrites);
      laidOut.set(turn, sent);
      return sent;
    };
    const firstVerbatim = history.rounds[head?.rounds ?? 0]?.from ?? history.turns.length;
    // A reply that was all thinking has nothing left to send once that is dropped.
    const tail = history.turns
      .slice(firstVerbatim)
      .map(send)
      .filter((sent) => !sent.changed || sent.blocks.length > 0);
    const openingTokens = opening.at(-1)?.tokensSoFar ?? 0;
    return {
      checkpoint,
      form,
      messages: [...opening.map(send), ...(head?.messages ?? []), ...tail],
      opening: { messages: opening.length, tokens: openingTokens },
      stableMessages: opening.length + (head?.stable.messages ?? 0),
      stableTokens: openingTokens + (head?.stable.tokens ?? 0),
      tokens: tail.reduce((sum, sent) => sum + sent.tokens, openingTokens + (head?.tokens ?? 0)),
      tail,
    };
  }

  #sent(turn: Turn, checkpoint: Checkpoint | undefined, rewrites: Rewrites): SentTurn {
    let tokens = 0;
    const blocks = turn.entries.flatMap((entry) => {
      const thinking = isThinking(entry.block);
      if (thinking && rewrites !== NO_REWRITES && !this.#journal.keepsThinking(entry, checkpoint)) return [];
      const text = thinking ? undefined : rewrites.of(entry, checkpoint)?.text;
      tokens += text === undefined ? entry.tokens : blockTokens(rewritten(entry.block, text));
      return { entry, text };
    });
    const hasRewrite = blocks.some(({ text }) => text !== undefined);
    const media = turn.entries.flatMap(({ block }) =>
      partsOf(block).flatMap((part) => mediaOf(part)?.data.length ?? []),
    );
    return {
      turn,
      blocks,
      tokens,
      media,
      rewritten: hasRewrite,
      changed: hasRewrite || blocks.length < turn.entries.length,
    };
  }
}
