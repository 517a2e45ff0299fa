import { countIn } from '../../http/values.ts';
import { NO_USAGE, type Usage } from '../../../../shared/usage.ts';
import { isRecord } from '../../../core/history/wire.ts';
import type { ReplySummary } from '../../../core/engine/ports.ts';

type Reported = Record<string, unknown>;

const FAST_MODE_FACTOR = 2;
const US_ONLY_FACTOR = 1.1;

/** A refusal before any output reports its tokens, but only these kinds are charged for them. */
const CHARGED_REFUSALS = ['bio', 'frontier_llm', 'reasoning_extraction'];

export type Billed = Pick<ReplySummary, 'usage' | 'extraUsage' | 'priceFactor' | 'webSearches'>;

/** A stream's counts are cumulative, so each replaces the last. Some gateways repeat the input's as zeroes or nulls. */
export function withLaterUsage(earlier: Reported | undefined, later: Reported): Reported {
  const inputs = ['input_tokens', 'cache_read_input_tokens', 'cache_creation_input_tokens'];
  const hasInput = inputs.some((name) => countIn(later[name]) > 0);
  const says = ([name, value]: [string, unknown]): boolean =>
    value !== null && (hasInput || !earlier || ![...inputs, 'cache_creation'].includes(name));
  return { ...earlier, ...Object.fromEntries(Object.entries(later).filter(says)) };
}

/** What is billed, from the API's `usage` object. `model` is the one that the reply names, and `refusal` its `stop_details`. */
export function billedUsage(reported: Reported | undefined, model: string, refusal?: Reported): Billed {
  if (!reported) return { usage: null, extraUsage: [], priceFactor: 1 };
  const priceFactor =
    (reported.speed === 'fast' ? FAST_MODE_FACTOR : 1) * (reported.inference_geo === 'us' ? US_ONLY_FACTOR : 1);
  const webSearches =
    (isRecord(reported.server_tool_use) && countIn(reported.server_tool_use.web_search_requests)) || undefined;
  const total = tokensOf(reported, false);
  if (refusal && total.output === 0 && !CHARGED_REFUSALS.includes(String(refusal.category)))
    return { usage: NO_USAGE, extraUsage: [], priceFactor };
  const iterations = Array.isArray(reported.iterations) ? reported.iterations.filter(isRecord) : [];
  if (iterations.length === 0) return { usage: total, extraUsage: [], priceFactor, webSearches };

  // The totals leave some iterations out, so the bill is their sum. The last of the model's own gives the context's size.
  const ownModel = iterations.find(({ type }) => type === 'message')?.model;
  const own = iterations.findLast((iteration) => iteration.type === 'message' && iteration.model === ownModel);
  const longLived = total.cacheWrite1h > total.cacheWrite5m;
  const extraUsage = iterations
    .filter((iteration) => iteration !== own)
    .map((iteration) => ({
      model: typeof iteration.model === 'string' ? iteration.model : model,
      usage: tokensOf(iteration, longLived),
    }));
  return { usage: own ? tokensOf(own, longLived) : NO_USAGE, extraUsage, priceFactor, webSearches };
}

/** A stream splits its cache writes by lifetime only at its start. Writes beyond that split join its larger side. */
function tokensOf(reported: Reported, longLivedUnlessSplit: boolean): Usage {
  const split = isRecord(reported.cache_creation) ? reported.cache_creation : {};
  const short = countIn(split.ephemeral_5m_input_tokens);
  const long = countIn(split.ephemeral_1h_input_tokens);
  const written = countIn(reported.cache_creation_input_tokens ?? short + long);
  const mostlyLong = short + long === 0 ? longLivedUnlessSplit : long > short;
  const cacheWrite1h = mostlyLong ? Math.max(0, written - short) : Math.min(long, written);
  return {
    input: countIn(reported.input_tokens),
    cacheRead: countIn(reported.cache_read_input_tokens),
    cacheWrite5m: written - cacheWrite1h,
    cacheWrite1h,
    output: countIn(reported.output_tokens),
  };
}
