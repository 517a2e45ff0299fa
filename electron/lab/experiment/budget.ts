import { LISTED } from '../../models/catalog.ts';
import { NO_USAGE } from '../../../shared/usage.ts';
import { dollarsFor } from '../../core/cost/prices.ts';

/** Fewer than real text takes, so that the count errs high. */
const BYTES_PER_TOKEN = 2;
/** What the API and a checkpoint may add to a prompt. */
const ADDED_TOKENS = 2000;

/** The most that a request could cost: nothing read from the cache, and the longest reply that it allows. */
export function worstCaseUsd(model: string, requestBytes: number, maxTokens: number): number {
  const usage = { ...NO_USAGE, cacheWrite1h: requestBytes / BYTES_PER_TOKEN + ADDED_TOKENS, output: maxTokens };
  return dollarsFor(model, usage, LISTED) ?? Infinity;
}

/** The cap. A call may leave only once its worst case has been set aside. */
export class Budget {
  readonly capUsd: number;
  spentUsd: number;
  #heldUsd = 0;

  constructor(capUsd: number, spentUsd: number) {
    this.capUsd = capUsd;
    this.spentUsd = spentUsd;
  }

  /** False if that would pass the cap. */
  hold(usd: number): boolean {
    const fits = this.spentUsd + this.#heldUsd + usd <= this.capUsd;
    if (fits) this.#heldUsd += usd;
    return fits;
  }

  release(usd: number): void {
    this.#heldUsd -= usd;
  }

  charge(usd: number): void {
    this.spentUsd += usd;
  }
}
