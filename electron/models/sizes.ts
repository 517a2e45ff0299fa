// The sizes of past work that depend on a model's tokenizer.
import { promptTokens } from '../../shared/usage.ts';
import { tokensIn } from '../core/history/tokens.ts';
import { withLongerPreamble } from '../core/use/estimates.ts';
import type { Traits } from '../core/use/traits.ts';
import { charactersIn, listsTools, type UsedCall, type UsedConversation } from '../core/use/use.ts';
import { initialScale } from './catalog.ts';

/** What so many characters of the conversation's preamble come to on a model. */
export function preambleTokens({ calibration }: UsedConversation, characters: number, model: string): number {
  return tokensIn(characters) * calibration * initialScale(model);
}

/** Beyond these, the first call held something that has no estimate. */
const CALIBRATION = { least: 0.5, most: 1.5 };

/** Sets the preamble against the first call's reported size. Where the tools are not listed, they are what is left. */
export function sizedPreamble(
  traits: Traits,
  first: Pick<UsedCall, 'model' | 'usage'> | undefined,
): Pick<UsedConversation, 'preamble' | 'calibration'> {
  const { preamble, openingTokens } = traits;
  if (!first || !openingTokens) return { preamble, calibration: 1 };
  const reported = promptTokens(first.usage) / initialScale(first.model);
  if (listsTools(traits)) {
    return { preamble, calibration: Math.min(CALIBRATION.most, Math.max(CALIBRATION.least, reported / openingTokens)) };
  }
  const characters = (Math.max(0, reported - openingTokens) * 1000) / tokensIn(1000);
  const rest = { kind: 'system', name: 'With tools, where the transcript does not list them', characters } as const;
  return { preamble: [...preamble, rest], calibration: 1 };
}

/** The call with the same text, counted by that model's tokenizer. */
export function onModel<Call extends UsedCall>(call: Call, model: string): Call {
  const factor = initialScale(model) / initialScale(call.model);
  const usage = { ...call.usage };
  for (const kind of ['input', 'cacheRead', 'cacheWrite5m', 'cacheWrite1h', 'output'] as const) usage[kind] *= factor;
  return { ...call, model, usage };
}

/**
 * The call without so many characters of the notices, which list skills and servers and hold instruction files. They
 * follow the tools and the system prompt, so a call can find those in the cache and still have to write these.
 */
export function withShorterNotices<Call extends UsedCall>(
  call: Call,
  conversation: UsedConversation,
  characters: number,
): Call {
  const ahead = charactersIn(conversation.preamble.filter(({ kind }) => kind === 'tool' || kind === 'system'));
  const tokensOf = (size: number): number => preambleTokens(conversation, size, call.model);
  return withLongerPreamble(call, -tokensOf(characters), tokensOf(ahead));
}
