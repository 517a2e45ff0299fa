import { randomBytes } from 'node:crypto';
import type { Block } from '../../core/history/wire.ts';
import { isThinking } from '../../core/history/wire.ts';
import type { Prompt } from './prompt.ts';
import { readPrompt } from './prompt.ts';
import type { RequestBody } from './request.ts';
import type { Reply } from './script.ts';
import { bindingOf, sign, textDigestOf } from './signature.ts';

const DEFAULT_THINKING_TOKENS = 40;

export function newId(kind: string): string {
  return `${kind}_${randomBytes(12).toString('hex')}`;
}

/** A reply's blocks, with ids for its calls and its thinking bound to the request that it answers. */
export function contentFor(body: RequestBody, reply: Reply, prompt: Prompt = readPrompt(body)): Block[] {
  const blocks: Block[] = [
    ...(reply.thinking ? [{ type: 'thinking', thinking: '' }] : []),
    ...(reply.blocks ?? []),
    ...(reply.text ? [{ type: 'text', text: reply.text }] : []),
    ...(reply.calls ?? []).map(({ id = newId('toolu'), name, input }) => ({ type: 'tool_use', id, name, input })),
  ];
  const thinksAt = (index: number): boolean => blocks[index] !== undefined && isThinking(blocks[index]);
  const lastThinking = prompt.pieces.findLast(({ block }) => isThinking(block));
  let previous = (lastThinking && bindingOf(lastThinking.block)?.id) ?? null;

  return blocks.map((block, index) => {
    if (!isThinking(block)) return block;
    const id = newId('thought');
    const signature = sign({
      id,
      model: body.model,
      prefix: prompt.prefix,
      previous,
      joinsPrevious: thinksAt(index - 1),
      joinsNext: thinksAt(index + 1),
      textDigest: textDigestOf(block),
      tokens: reply.thinking || DEFAULT_THINKING_TOKENS,
    });
    previous = id;
    return block.type === 'thinking' ? { ...block, signature } : { ...block, data: signature };
  });
}
