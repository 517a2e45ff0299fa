// How one conversation has been sent: its checkpoints, its rewritten blocks, and the form that each thinking block
// was produced under. A form is a checkpoint's id, or FIRST_FORM.
import type { CacheEntry } from '../cost/cache.ts';
import type { Strategy } from '../../../shared/strategies.ts';
import type { Rewrite } from '../compression/compress.ts';
import { type Entry, type History, holds, positionOf } from '../history/history.ts';
import type { Head } from '../projection/head.ts';
import type { ConversationMemory, ConversationRef, JournalEntry } from './memory.ts';
import { readHead } from './stored.ts';

/** The form of a conversation that has no checkpoint. */
export const FIRST_FORM = 'first';

export interface Checkpoint {
  id: string;
  /** The end of the request that it was made for. It is in force for any history that passes through there. */
  anchor: string;
  at: number;
  strategy: Strategy;
  midLoop: boolean;
  /** Absent where it restores the full history. */
  head?: Head;
  /** The stable part of the form before it with which it starts, and that part's length in messages. */
  startsWith?: { key: string; messages: number };
  /** Earlier blocks go as the client wrote them, uncompressed. */
  plain?: boolean;
  /** Thinking produced under the first form is still valid before this position. */
  thinkingBefore: number;
}

/** A rewrite with a `form` holds under that form alone. */
export type StoredRewrite = Rewrite & { form?: string };

/** The journal's format. Where a shape changes, `stored.ts` has to read the old one. */
export type Fact =
  | { kind: 'checkpoint'; anchor: string; data: Checkpoint }
  | { kind: 'revoked'; anchor: string; data: { id: string } }
  | { kind: 'rewrite'; anchor: string; data: StoredRewrite }
  | {
      kind: 'reply';
      anchor: string;
      data: { form: string; signatures: string[]; cached?: Omit<CacheEntry, 'anchor'> };
    };

interface Slot {
  id: string;
  anchor: string;
  strategy: Strategy;
  /** Heads are large, so only the newest stay in memory; a rewind reads an older one again. */
  checkpoint: Checkpoint | undefined;
}

const HELD_CHECKPOINTS = 3;
/** A fork branches near the end of what it was given. */
const FORK_SEARCH_MESSAGES = 400;

export function factsIn(entries: readonly JournalEntry[]): Fact[] {
  return entries.map(({ kind, anchor, data }) => {
    const fact = { kind, anchor, data: JSON.parse(data) } as Fact;
    if (fact.kind === 'checkpoint' && fact.data.head) fact.data.head = readHead(fact.data.head);
    return fact;
  });
}

export interface Rewrites {
  /** The text in which a block is sent under this checkpoint, if not as the client wrote it. */
  of(entry: Entry, checkpoint: Checkpoint | undefined): StoredRewrite | undefined;
  /** Under any form. */
  has(entry: Entry, rule?: string): boolean;
}

/** For a history that goes just as the client has it, with all of its thinking. */
export const NO_REWRITES: Rewrites = { of: () => undefined, has: () => false };

function rewritesFrom(storedAt: (anchor: string) => readonly StoredRewrite[] | undefined): Rewrites {
  return {
    of(entry, checkpoint) {
      const stored = storedAt(entry.anchor);
      if (!stored || (checkpoint?.plain && entry.position < positionOf(checkpoint.anchor))) return undefined;
      const id = checkpoint?.id ?? FIRST_FORM;
      // With nothing folded, what a rewrite of the first form points at is in view again.
      return stored.findLast(
        ({ form }) => form === undefined || form === id || (form === FIRST_FORM && !checkpoint?.head),
      );
    },
    has: (entry, rule) => storedAt(entry.anchor)?.some(({ rules }) => rule === undefined || rule in rules) ?? false,
  };
}

export class Journal {
  readonly #memory: ConversationMemory;
  readonly #ref: ConversationRef;
  #slots: Slot[] = [];
  readonly #rewrites = new Map<string, StoredRewrite[]>();
  readonly #signatures = new Map<string, string>();
  readonly #answered = new Set<string>([FIRST_FORM]);
  readonly #forwarded = new Set<string>();
  readonly #cached: CacheEntry[] = [];
  readonly #wasLost: boolean;
  /** The conversation from which this one forked, on its first call. */
  readonly parent: ConversationRef | undefined;

  constructor(memory: ConversationMemory, ref: ConversationRef, history: History, bindsThinking = false) {
    this.#memory = memory;
    this.#ref = ref;
    this.#wasLost = bindsThinking && (memory.hasLostJournal?.(ref.sessionId) ?? false);
    let entries = memory.journal(ref);
    if (entries.length === 0 && history.rounds.length > 0) {
      const ends = history.turns.slice(history.rounds[0]?.from).slice(-FORK_SEARCH_MESSAGES).reverse();
      this.parent = memory.ownerOf(
        ends.flatMap(({ source, entries: blocks }) =>
          source.role === 'assistant' ? [] : blocks.map(({ anchor }) => anchor).reverse(),
        ),
      );
      entries = this.parent ? memory.journal(this.parent).filter(({ anchor }) => holds(history, anchor)) : [];
      if (entries.length > 0) memory.append(ref, entries, { mayWait: true });
    }
    for (const entry of entries) this.#apply(...(factsIn([entry]) as [Fact]));
  }

  /** Stores the facts, and only then acts on them: what is sent must still be known after a restart. */
  commit(facts: readonly Fact[]): void {
    this.#store(facts);
    for (const fact of facts) this.#apply(fact);
    if (facts.some(({ kind }) => kind === 'checkpoint')) this.#dropSuperseded();
  }

  /** `constant` makes a checkpoint on every call, also after a rewind, so it needs only its first and its newest. */
  #dropSuperseded(): void {
    const newest = new Set(
      [...this.#slots.slice(0, 1), ...this.#slots.slice(-HELD_CHECKPOINTS)].map(({ anchor }) => anchor),
    );
    const old = this.#slots.flatMap(({ strategy, anchor }) =>
      strategy === 'constant' && !newest.has(anchor) ? anchor : [],
    );
    if (old.length === 0) return;
    this.#slots = this.#slots.filter(({ anchor }) => !old.includes(anchor));
    this.#memory.remove(this.#ref, 'checkpoint', old);
  }

  /** For what is true whether or not it can be stored. */
  note(fact: Fact): void {
    this.#apply(fact);
    this.#store([fact], { mayWait: true });
  }

  #store(facts: readonly Fact[], options?: { mayWait: boolean }): void {
    if (facts.length > 0)
      this.#memory.append(
        this.#ref,
        facts.map(({ kind, anchor, data }) => ({ kind, anchor, data: JSON.stringify(data) })),
        options,
      );
  }

  #apply({ kind, anchor, data }: Fact): void {
    if (kind === 'checkpoint') {
      this.#slots.push({ id: data.id, anchor, strategy: data.strategy, checkpoint: data });
      const old = this.#slots.at(-1 - HELD_CHECKPOINTS);
      if (old) old.checkpoint = undefined;
    } else if (kind === 'revoked') this.#slots = this.#slots.filter(({ id }) => id !== data.id);
    else if (kind === 'rewrite') this.#rewrites.set(anchor, [...(this.#rewrites.get(anchor) ?? []), data]);
    else if (kind === 'reply') {
      this.#forwarded.add(anchor);
      this.#answered.add(data.form);
      for (const signature of data.signatures) this.#signatures.set(signature, data.form);
      if (data.cached) this.#addCached({ ...data.cached, anchor });
    }
  }

  #addCached(entry: CacheEntry): void {
    const sentAt = entry.until - entry.ms;
    this.#cached.push(entry);
    this.#cached.splice(
      0,
      this.#cached.findIndex(({ until }) => until >= sentAt),
    );
  }

  /** The answered requests that the cache may still hold, oldest first. */
  cached(): readonly CacheEntry[] {
    return this.#cached;
  }

  /** The longest match, and of those the newest. */
  checkpointFor(history: History, except?: Checkpoint): Checkpoint | undefined {
    let best: Slot | undefined;
    for (const slot of this.#slots) {
      if (slot.id === except?.id) continue;
      if (holds(history, slot.anchor) && (!best || positionOf(slot.anchor) >= positionOf(best.anchor))) best = slot;
    }
    return best && this.#load(best);
  }

  checkpointById(id: string): Checkpoint | undefined {
    const slot = this.#slots.findLast((each) => each.id === id);
    return slot && this.#load(slot);
  }

  #load(slot: Slot): Checkpoint | undefined {
    if (slot.checkpoint) return slot.checkpoint;
    const stored = this.#memory
      .journal(this.#ref)
      .filter(({ kind, anchor }) => kind === 'checkpoint' && anchor === slot.anchor);
    slot.checkpoint = factsIn(stored)
      .flatMap((fact) => (fact.kind === 'checkpoint' ? fact.data : []))
      .findLast(({ id }) => id === slot.id);
    return slot.checkpoint;
  }

  /** The position of the first checkpoint on this history's way. */
  firstCutIn(history: History): number {
    return this.#slots.reduce(
      (first, { anchor }) => (holds(history, anchor) ? Math.min(first, positionOf(anchor)) : first),
      Number.POSITIVE_INFINITY,
    );
  }

  /** The rewrites as they will be once these facts are committed too. */
  rewritesWith(pending: readonly Fact[]): Rewrites {
    const added = Map.groupBy(
      pending.filter((fact) => fact.kind === 'rewrite'),
      ({ anchor }) => anchor,
    );
    return rewritesFrom((anchor) => {
      const [stored, more] = [this.#rewrites.get(anchor), added.get(anchor)];
      return more ? [...(stored ?? []), ...more.map(({ data }) => data)] : stored;
    });
  }

  /**
   * Thinking with no record is sent as it is, unless the record was deleted: it then belongs to a form that is gone. If
   * it does not match, the client hears so from the API and recovers.
   */
  keepsThinking(entry: Entry, checkpoint: Checkpoint | undefined): boolean {
    const producedUnder = this.#signatures.get(entry.digest);
    const predates = checkpoint && entry.position < positionOf(checkpoint.anchor);
    if (predates && entry.position >= checkpoint.thinkingBefore) return false;
    if (producedUnder === undefined) return !this.#wasLost;
    return producedUnder === (predates ? FIRST_FORM : (checkpoint?.id ?? FIRST_FORM));
  }

  knowsThinking(entry: Entry): boolean {
    return this.#signatures.has(entry.digest);
  }

  wasAnswered(form: string): boolean {
    return this.#answered.has(form);
  }

  markForwarded(anchor: string): void {
    this.#forwarded.add(anchor);
  }

  wasForwarded(anchor: string): boolean {
    return this.#forwarded.has(anchor);
  }
}
