// A rollout's report of one call's tokens.
import { promptTokens, type Usage } from '../../../../shared/usage.ts';
import { countIn, objectIn } from '../../http/values.ts';
import { usageIn } from '../wire/reply.ts';

export interface Report {
  usage: Usage;
  /** The same for two reports of equal counts. */
  size: string;
  /** With the thread's running total as well, so it is the same only for two reports of one call. */
  stamp: string;
  isEmpty: boolean;
  /** The running total holds no other call. */
  isFirst: boolean;
}

/** Undefined where the counts cannot be read. */
export function reportIn(ofCall: unknown, ofThread: unknown): Report | undefined {
  const { input_tokens, cached_input_tokens, cache_write_input_tokens, output_tokens } = objectIn(ofCall);
  const counts = [input_tokens, output_tokens, cached_input_tokens ?? 0, cache_write_input_tokens ?? 0];
  if (counts.some((count) => count !== countIn(count))) return undefined;
  const input_tokens_details = { cached_tokens: cached_input_tokens, cache_write_tokens: cache_write_input_tokens };
  const usage = usageIn({ input_tokens, input_tokens_details, output_tokens });
  const soFar = countIn(objectIn(ofThread).input_tokens);
  const size = counts.join(' ');
  return {
    usage,
    size,
    stamp: `${soFar} ${size}`,
    isEmpty: promptTokens(usage) + usage.output === 0,
    isFirst: soFar <= promptTokens(usage),
  };
}
