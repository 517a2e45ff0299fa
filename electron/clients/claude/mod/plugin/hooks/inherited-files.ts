// A fork's history names the files that were saved for its parent, which go when the parent does. So the service gives it
// copies, and the agent is told where those are.
import type { ApiMessage, Host, On } from './host.ts';
import { ask, inBackground, soon } from './service.ts';
import { blocksIn, messagesOf, tellAgent, whoIs } from './session.ts';
import { standing } from './standing.ts';

const STUB_OPENING = '[Plateau left out ';

let seenSession: string | undefined;

export function inheritFiles(on: On): void {
  on('prompt.submit', {}, async ($, e, next) => {
    const sessionId = await $.session.id();
    if (!standing.isHeard || sessionId === seenSession) return next(e);
    seenSession = sessionId;
    const messages = await messagesOf($);
    if (!(await inherit($, messages, soon()))) $.session.waitUntil(inBackground(() => inherit($, messages)));
    return next(e);
  });
}

/** False where the service was not reached. */
async function inherit($: Host, messages: readonly ApiMessage[], deadline?: number): Promise<boolean> {
  const blocks = messages.flatMap(blocksIn);
  const results = blocks.flatMap(({ type, content }) =>
    type === 'tool_result' && content ? blocksIn({ role: 'user', content } as ApiMessage) : [],
  );
  const stubs = results.flatMap(({ text }) => (text?.startsWith(STUB_OPENING) ? text : []));
  if (stubs.length === 0) return true;
  const { text, isUnreachable } = await ask($, { type: 'inherit', who: await whoIs($), stubs }, deadline);
  if (text && !blocks.some((block) => block.text?.includes(text))) await tellAgent($, text);
  return !isUnreachable;
}
