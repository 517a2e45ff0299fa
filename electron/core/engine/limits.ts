// What the API and the client have shown of their limits, where no table has them: sizes, and changes that were refused.
import { type Catalog, listingOf } from '../cost/prices.ts';
import type { ConversationMemory } from './memory.ts';
import type { Change, Content, Request, Windows } from './request.ts';
import type { State } from './state.ts';

type Note = 'limits' | 'refusals';

/** A change that the API has refused for a model is not tried again for this long. */
const REFUSAL_LASTS_MS = 7 * 24 * 3_600_000;
/** The two sizes of window that are usual. A model that is not listed is taken to have one of them. */
const SMALL_WINDOW = 200_000;
const LARGE_WINDOW = 1_000_000;
/** Compaction below this share of the usual size, after a pause, is of the kind that a client makes when idle. */
const IDLE = { share: 0.85, leastTokens: 100_000, leastPauseMs: 300_000 };

export class Limits {
  readonly #memory: ConversationMemory;
  readonly #notes: Partial<Record<Note, Record<string, number>>> = {};

  constructor(memory: ConversationMemory) {
    this.#memory = memory;
  }

  #all(note: Note = 'limits'): Record<string, number> {
    return (this.#notes[note] ??= JSON.parse(this.#memory.readNote(null, note) ?? '{}') as Record<string, number>);
  }

  /** The note is read again first, because each client's engine writes to it. */
  #set(key: string, value: number, note: Note = 'limits'): void {
    if (this.#all(note)[key] === value) return;
    this.#notes[note] = undefined;
    this.#memory.writeNote(null, note, JSON.stringify(Object.assign(this.#all(note), { [key]: value })));
  }

  isRefused(model: string, change: Change, at: number): boolean {
    // A clock that has jumped back must not make the wait longer.
    return Math.abs(at - (this.#all('refusals')[`${change} ${model}`] ?? -Infinity)) < REFUSAL_LASTS_MS;
  }

  learnRefusal(model: string, change: Change, at: number): void {
    this.#set(`${change} ${model}`, at, 'refusals');
  }

  /** An unknown model may be tried with any size, but its client counts on the small window until more was accepted. */
  windowsFor(model: string, catalog: Catalog, content: Content, state: State, chosen?: number): Windows {
    const known = listingOf(model, catalog)?.window ?? this.#all()[`window ${model}`];
    const api = known ?? LARGE_WINDOW;
    const usual = content.compactsAt(known ?? SMALL_WINDOW, chosen);
    // A prompt well past that size shows a client that does not compact there.
    const compactsAt = state.peakTokens > usual * 1.1 ? Math.max(usual, api * 0.97) : usual;
    return { api, compactsAt, compactsIdleFrom: this.#all()[`idle ${content.envelope.clientVersion}`] };
  }

  /** `maximum` is the window that a refusal named. */
  learnWindow({ model, policy }: Request, { accepted = 0, maximum }: { accepted?: number; maximum?: number }): void {
    if (listingOf(model, policy.prices)) return;
    const key = `window ${model}`;
    if (maximum) this.#set(key, maximum);
    else if (accepted > (this.#all()[key] ?? SMALL_WINDOW)) this.#set(key, Math.max(accepted, LARGE_WINDOW));
  }

  learnCompaction({ envelope, windows, at }: Request, { last }: State): void {
    if (!envelope.unasked || !last || at - last.footprint.at < IDLE.leastPauseMs) return;
    const { tokens } = last.footprint;
    if (tokens >= IDLE.leastTokens && tokens < windows.compactsAt * IDLE.share)
      this.#set(`idle ${envelope.clientVersion}`, Math.min(tokens, windows.compactsIdleFrom ?? tokens));
  }
}
