// What the model reads of a request: each item's size, and a digest of everything up to it.
import { digest } from '../signature.ts';
import { type Item, isReasoning, partsOf, type ResponsesBody } from './request.ts';
import { unseal } from './seal.ts';

export interface Position {
  /** The digest of this item and all before it. */
  prefix: string;
  tokensSoFar: number;
  hasBreakpoint: boolean;
}

export interface Prompt {
  positions: Position[];
  prefix: string;
  tokens: number;
  /** The ids of reasoning that no longer follows what it was made after. The API leaves it out, with no error. */
  dropped: string[];
}

const CHARACTERS_PER_TOKEN = 4;
const IMAGE_TOKENS = 1200;
const NOT_READ = new Set(['id', 'status', 'internal_chat_message_metadata_passthrough', 'prompt_cache_breakpoint']);

/** The same text for two items that the model reads alike, whatever the order of their fields. */
function canonical(value: unknown): string {
  return JSON.stringify(value, (key, field: unknown) => {
    if (NOT_READ.has(key) || field === null) return undefined;
    if (typeof field !== 'object' || Array.isArray(field)) return field;
    return Object.fromEntries(Object.entries(field).sort(([a], [b]) => (a < b ? -1 : 1)));
  });
}

export function tokensIn(item: Item): number {
  if (item.encrypted_content) return unseal(item)?.tokens ?? 0;
  const images = partsOf(item).filter(({ type }) => type === 'input_image');
  const imageLength = images.reduce((sum, image) => sum + canonical(image).length, 0);
  return Math.ceil((canonical(item).length - imageLength) / CHARACTERS_PER_TOKEN) + images.length * IMAGE_TOKENS;
}

export function readPrompt({ instructions, tools, input }: ResponsesBody): Prompt {
  const opening = canonical([instructions, tools]);
  const prompt: Prompt = {
    positions: [],
    prefix: digest(opening),
    tokens: Math.ceil(opening.length / CHARACTERS_PER_TOKEN),
    dropped: [],
  };
  for (const item of input) {
    if (isReasoning(item) && unseal(item)?.prefix !== prompt.prefix) {
      prompt.dropped.push(item.id ?? '');
      continue;
    }
    prompt.prefix = digest(prompt.prefix + canonical(item));
    prompt.tokens += tokensIn(item);
    const hasBreakpoint = partsOf(item).some((part) => part.prompt_cache_breakpoint);
    prompt.positions.push({ prefix: prompt.prefix, tokensSoFar: prompt.tokens, hasBreakpoint });
  }
  return prompt;
}
