import { initialScale } from '../../core/history/tokens.ts';
import type { UsedCall } from '../../core/use/use.ts';

/** The call with the same text, counted by that model's tokenizer. */
export function onModel(call: UsedCall, model: string): UsedCall {
  const factor = initialScale(model) / initialScale(call.model);
  const usage = { ...call.usage };
  for (const kind of ['input', 'cacheRead', 'cacheWrite5m', 'cacheWrite1h', 'output'] as const) usage[kind] *= factor;
  return { ...call, model, usage };
}
