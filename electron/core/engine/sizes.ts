// Turns a request's estimated sizes into real tokens.
import type { Dialect } from '../history/dialect.ts';
import type { Footprint, Extension } from '../cost/cache.ts';
import { scaleOf } from '../cost/calibration.ts';
import { anchorAt, holds, lastingAnchor, openingOf } from '../history/history.ts';
import type { Request } from './request.ts';
import { FIRST_STATE, type State } from './state.ts';

export interface Sizes {
  /** Real tokens for each estimated one. */
  scale: number;
  preambleTokens: number;
  /** The history passes through the end of the last answered request. */
  extends: boolean;
  openingKey: string;
  /** As far as the reported cache reads bear the model of the cache out. */
  seen: Pick<Footprint, 'scope' | 'seenToLastMs'>;
}

export function sizesOf({ model, envelope, history }: Request, { last, calibration, cache }: State): Sizes {
  const scale = scaleOf(calibration, history.dialect.initialScale(model));
  const before = last && holds(history, last.footprint.anchor) ? last : undefined;
  return {
    scale,
    // Whatever of the last reported size the messages do not account for.
    preambleTokens: before
      ? Math.max(0, before.footprint.tokens - scale * before.sentEstimate)
      : scale * envelope.preambleTokens,
    extends: before !== undefined,
    openingKey: anchorAt(history, openingOf(history).at(-1)?.end),
    seen: { scope: cache.ignoresPreamble ? model : model + envelope.preambleKey, seenToLastMs: cache.seenToLastMs },
  };
}

/** Models count the same text differently. After a change of model, what is remembered is restated in the new one's tokens. */
export function inTokensOf(model: string, state: State, { initialScale }: Dialect): State {
  const { last } = state;
  const ratio = last ? initialScale(model) / initialScale(last.countedBy ?? last.model) : 1;
  if (!last || ratio === 1) return state;
  const { footprint, imagined } = last;
  return {
    ...state,
    calibration: FIRST_STATE.calibration,
    peakTokens: 0,
    last: {
      ...last,
      countedBy: model,
      imagined: { direct: ratio * imagined.direct, compressed: ratio * imagined.compressed },
      footprint: {
        ...footprint,
        preambleTokens: ratio * footprint.preambleTokens,
        stableTokens: ratio * footprint.stableTokens,
        tokens: ratio * footprint.tokens,
      },
    },
  };
}

/** The size of a prompt whose messages have this estimate. */
export function realTokens({ preambleTokens, scale }: Sizes, estimate: number): number {
  return preambleTokens + scale * estimate;
}

export function footprintOf(
  { at, history, cache }: Request,
  sizes: Sizes,
  { form, stableKey, stableTokens, tokens }: Pick<Footprint, 'form' | 'stableKey' | 'stableTokens' | 'tokens'>,
  extension: Extension,
): Footprint {
  return {
    at,
    ...sizes.seen,
    cache,
    extension,
    form,
    anchor: lastingAnchor(history),
    stableKey,
    preambleTokens: sizes.preambleTokens,
    stableTokens: realTokens(sizes, stableTokens),
    tokens: realTokens(sizes, tokens),
  };
}
