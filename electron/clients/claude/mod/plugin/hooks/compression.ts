// Has the service compress each tool result before the model sees it.
import type { ContentBlock, Host, On } from './host.ts';
import { ask, soon } from './service.ts';
import { whoIs } from './session.ts';
import { standing } from './standing.ts';

const LEAST_RESULT_CHARACTERS = 1000;

/** Those whose result has yet to come, by id. */
const calls = new Map<string, ContentBlock>();

/** The client appends the rows that a compaction keeps a second time. The model has seen those, so they stay as they are. */
const seenBefore = new Set<string>();

export function compressResults(on: On): void {
  on('session.compact', {}, (_$, e, next) => {
    for (const { tool_use_id } of e.messages.flatMap(({ toolResults = [] }) => toolResults))
      seenBefore.add(tool_use_id);
    return next(e);
  });
  on('session.append', async ($, e, next) => {
    if (!standing.isHeard) return next(e);
    const content = await Promise.all(e.message.content.map((block) => compressed($, block, e.agentId)));
    const isChanged = content.some((block, index) => block !== e.message.content[index]);
    return next(isChanged ? { ...e, message: { ...e.message, content } } : e);
  });
}

async function compressed($: Host, block: ContentBlock, agentId: string | undefined): Promise<ContentBlock> {
  if (block.type === 'tool_use' && block.id && !seenBefore.has(block.id)) calls.set(block.id, block);
  const use = calls.get(block.tool_use_id ?? '');
  calls.delete(block.tool_use_id ?? '');
  if (!use || JSON.stringify(block).length < LEAST_RESULT_CHARACTERS) return block;
  const { text } = await ask($, { type: 'result', who: await whoIs($, agentId), use, result: block }, soon());
  return text === undefined ? block : { ...block, content: text };
}
