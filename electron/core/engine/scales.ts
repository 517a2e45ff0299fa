// Turns one request's estimates into real tokens and dollars.
import type { Price, Usage } from '../../../shared/usage.ts';
import { anchorAt, holds, openingOf } from '../history/history.ts';
import { initialScale } from '../history/tokens.ts';
import { scaleOf } from '../cost/baseline.ts';
import { billedUsage, type Footprint, readableTokens } from '../cost/cache-model.ts';
import { dollarsAt, priceOf } from '../cost/prices.ts';
import type { Reach } from '../strategy/lifetime.ts';
import type { Layout } from './layout.ts';
import type { Request } from './plan.ts';
import type { Tally } from './tally.ts';

/** For decisions about a model with no price. Only the proportions matter, and it never reaches the ledger. */
const USUAL_PRICE: Price = { input: 3, cacheRead: 0.3, cacheWrite5m: 3.75, cacheWrite1h: 6, output: 15 };
/** What one refetch typically brings back, with what carrying that costs, in tokens written; and the call that asks. */
const REFETCH = { written: 3000, output: 100 };

export type Shape = Pick<Layout, 'form' | 'tokens' | 'stableTokens'> & { stableKey: string };

export class Scales {
  /** Real tokens for each estimated one. */
  readonly scale: number;
  readonly price: Price;
  readonly preambleTokens: number;
  /** The history passes through the end of the last answered request. */
  readonly extends: boolean;
  readonly openingKey: string;
  readonly #request: Request;
  readonly #last: Footprint | undefined;

  constructor(request: Request, { last, calibration }: Tally) {
    const { envelope, history, policy } = request;
    this.#request = request;
    this.#last = last?.footprint;
    this.scale = scaleOf(calibration, initialScale(envelope.model));
    this.extends = last !== undefined && holds(history, last.footprint.anchor);
    this.openingKey = anchorAt(history, openingOf(history).at(-1)?.end);
    // Whatever of the last reported size the messages do not account for.
    this.preambleTokens =
      last && this.extends
        ? Math.max(0, last.footprint.tokens - this.scale * last.sentEstimate)
        : this.scale * envelope.preambleTokens;
    this.price = priceOf(envelope.model, policy.prices, last?.footprint.tokens) ?? USUAL_PRICE;
  }

  shapeOf(layout: Layout): Shape {
    return { ...layout, stableKey: layout.checkpoint?.head?.stableKey ?? this.openingKey };
  }

  tokens(estimate: number): number {
    return this.preambleTokens + this.scale * estimate;
  }

  footprint({ form, tokens, stableTokens, stableKey }: Shape, reach: Reach): Footprint {
    const { at, envelope, history, lifetime } = this.#request;
    return {
      at,
      scope: envelope.model + envelope.preambleKey,
      lifetime,
      reach,
      form,
      anchor: anchorAt(history),
      stableKey,
      preambleTokens: this.preambleTokens,
      stableTokens: this.tokens(stableTokens),
      tokens: this.tokens(tokens),
    };
  }

  /** With no earlier call on record, a conversation that is already under way is taken to be cached. */
  usage(footprint: Footprint, startsWith: string, unchanged: boolean, output = 0): Usage {
    const underWay = this.#request.history.rounds.length > 0;
    const assumed = unchanged ? footprint.tokens : footprint.preambleTokens;
    const read =
      !this.#last && underWay ? assumed : readableTokens(this.#last, footprint, { extends: this.extends, startsWith });
    return billedUsage(footprint, read, output);
  }

  refetchUsage(footprint: Footprint, count: number): Usage {
    const next = { ...footprint, tokens: (footprint.tokens + REFETCH.written) * count, stableTokens: 0 };
    return billedUsage(next, footprint.tokens * count, REFETCH.output * count);
  }

  dollars(usage: Usage): number {
    return dollarsAt(usage, this.price);
  }

  /** What sending this many tokens again costs on each call. */
  carrying(tokens: number): number {
    return (tokens * (this.#request.lifetime ? this.price.cacheRead : this.price.input)) / 1e6;
  }
}
