// Changes that the API has refused for a model are not tried again for a week.
import type { ConversationMemory } from './memory.ts';
import type { Change } from './request.ts';

const WEEK_MS = 7 * 24 * 3_600_000;
const NOTE = 'refusals';

export class Refusals {
  readonly #memory: ConversationMemory;
  #times: Record<string, number> | undefined;

  constructor(memory: ConversationMemory) {
    this.#memory = memory;
  }

  #all(): Record<string, number> {
    this.#times ??= JSON.parse(this.#memory.readNote(null, NOTE) ?? '{}') as Record<string, number>;
    return this.#times;
  }

  has(model: string, change: Change, at: number): boolean {
    // A clock that has jumped back must not make the week longer.
    return Math.abs(at - (this.#all()[`${change} ${model}`] ?? Number.NEGATIVE_INFINITY)) < WEEK_MS;
  }

  add(model: string, change: Change, at: number): void {
    // Another client's engine may have written the note since it was read.
    this.#times = undefined;
    this.#all()[`${change} ${model}`] = at;
    this.#memory.writeNote(null, NOTE, JSON.stringify(this.#all()));
  }
}
