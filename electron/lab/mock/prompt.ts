import type { CacheLifetime } from '../../../shared/usage.ts';
import type { Block } from '../../core/history/wire.ts';
import { blocksOf, isRecord, isThinking } from '../../core/history/wire.ts';
import { traitsOf } from './models.ts';
import type { RequestBody, Tool } from './request.ts';
import { canonical, placedBlocks } from './request.ts';
import { bindingOf, digest } from './signature.ts';

/** One tool or block, in the order that the model reads them. */
export interface Piece {
  path: string;
  block: Block;
  /** Names the prompt up to and including this piece, for the cache. */
  key: string;
  /** The prompt's size up to and including this piece. */
  tokensSoFar: number;
  marker: CacheLifetime | undefined;
  /** What a thinking block in this piece's turn must be bound to. */
  prefix: string;
}

export interface Prompt {
  pieces: Piece[];
  tokens: number;
  /** What the reply's thinking will be bound to. */
  prefix: string;
}

/** The API takes this block off the front of the system prompt, which is how a forked subagent shares its parent's cache. */
const ATTRIBUTION = 'x-anthropic-billing-header:';
const MEDIA_TOKENS = 1500;
const FRAMING_TOKENS = 3;

export function tokensIn(block: Block, model: string, tools: readonly Tool[] = []): number {
  const sized = (text: string): number => FRAMING_TOKENS + Math.ceil(text.length / traitsOf(model).charactersPerToken);
  if (isThinking(block)) return bindingOf(block)?.tokens ?? 0;
  switch (block.type) {
    case 'text':
      return sized(block.text ?? '');
    case 'image':
    case 'document':
      return MEDIA_TOKENS;
    case 'tool_result':
      return blocksOf(block.content).reduce((sum, part) => sum + tokensIn(part, model, tools), FRAMING_TOKENS);
    case 'tool_reference':
      return sized(canonical(tools.find((tool) => tool.name === block.tool_name) ?? block));
    default:
      return sized(canonical(block));
  }
}

function lifetimeOf(marker: unknown): CacheLifetime | undefined {
  if (!isRecord(marker)) return undefined;
  return marker.ttl === '1h' ? '1h' : '5m';
}

/** The API drops another model's thinking without a word. */
function isDropped(block: Block, model: string): boolean {
  return isThinking(block) && (bindingOf(block)?.model ?? model) !== model;
}

export function readPrompt(body: RequestBody): Prompt {
  const pieces: Piece[] = [];
  let key = body.model;
  let content = '';
  let tokens = 0;
  const absorb = (fingerprint: string, binds = true): void => {
    key = digest(key + fingerprint);
    if (binds) content = digest(content + fingerprint);
  };
  const add = (role: string, path: string, block: Block, prefix: string): void => {
    absorb(role + digest(canonical(block)), !isThinking(block));
    tokens += tokensIn(block, body.model, body.tools);
    pieces.push({ path, block, key, tokensSoFar: tokens, marker: lifetimeOf(block.cache_control), prefix });
  };

  body.tools?.forEach((tool, index) => {
    if (!tool.defer_loading) add('tool', `tools.${index}`, { type: 'tool', ...tool }, '');
  });
  absorb(canonical({ speed: body.speed }), false);
  blocksOf(body.system).forEach((block, index) => {
    if (index > 0 || !block.text?.startsWith(ATTRIBUTION)) add('preamble', `system.${index}`, block, '');
  });
  // An effort that a message carries holds from that message on, and leaves the cache before it whole.
  const isInMessages = body.messages.some((message) => 'output_config' in message);
  const effort = isRecord(body.output_config) && !isInMessages ? body.output_config.effort : undefined;
  const thinking = isRecord(body.thinking) ? body.thinking.type : undefined;
  absorb(canonical({ choice: body.tool_choice, thinking, effort }), false);

  let prefix = content;
  body.messages.forEach((message, index) => {
    const { role, content: _content, ...settings } = message;
    if (role !== body.messages[index - 1]?.role) prefix = content;
    if (Object.keys(settings).length > 0) absorb(canonical(settings));
    for (const { block, path } of placedBlocks(message, index)) {
      if (!isDropped(block, body.model)) add(role, path, block, prefix);
    }
  });

  const lastCacheable = pieces.findLast((piece) => !isThinking(piece.block));
  if (lastCacheable) lastCacheable.marker ??= lifetimeOf(body.cache_control);
  return { pieces, tokens, prefix: content };
}
