// The post's agent: the plainest loop on the SDK. It always sends its whole history, and leaves the rest to the proxy.
import { setTimeout as sleep } from 'node:timers/promises';
import Anthropic from '@anthropic-ai/sdk';
import { type Assignment, HYPOTHESIS_RULE } from './agent.ts';
import { TOOL_DEFINITIONS, useTool } from './tools.ts';

const INSTRUCTIONS =
  "You are a software engineer, working alone in a project's folder with the tools given. Node is installed. " +
  'Do all that the user asks, test it, and then answer in a few words.';
const MAX_TOKENS = 32_000;
/** The SDK retries a refusal, such as a 429 or a 529, but not a stream that breaks. */
const RETRIES = { refused: 6, broken: 3 };
const BROKEN_PAUSE_MS = 500;
const CACHED = { type: 'ephemeral' } as const;

interface Turn {
  role: 'user' | 'assistant';
  content: Anthropic.ContentBlockParam[];
}

/** Marks the end of the history for the cache, as any agent that minds its bill does. */
function withMarker(history: readonly Turn[]): Turn[] {
  return history.map((turn) => {
    if (turn !== history.at(-1)) return turn;
    return {
      ...turn,
      content: turn.content.map((block) =>
        block === turn.content.at(-1) ? { ...block, cache_control: CACHED } : block,
      ),
    };
  });
}

async function ask(
  client: Anthropic,
  history: readonly Turn[],
  { model, hypothesis, signal }: Assignment,
): Promise<Anthropic.Message> {
  const text = hypothesis ? `${INSTRUCTIONS} ${HYPOTHESIS_RULE}` : INSTRUCTIONS;
  const system = [{ type: 'text', text, cache_control: CACHED } as const];
  const request = { model, max_tokens: MAX_TOKENS, system, tools: TOOL_DEFINITIONS, messages: withMarker(history) };
  for (let attempt = 0; ; attempt++) {
    let hasBegun = false;
    try {
      return await client.messages
        .stream(request, { signal })
        .on('connect', () => (hasBegun = true))
        .finalMessage();
    } catch (error) {
      if (!hasBegun || attempt === RETRIES.broken) throw error;
      await sleep(BROKEN_PAUSE_MS * 2 ** attempt, undefined, { signal });
    }
  }
}

/** The API refuses an assistant's turn that has blank text, is empty or ends in thinking. */
function turnOf({ content }: Anthropic.Message): Turn {
  const blocks = content.filter((block) => block.type !== 'text' || block.text.trim() !== '') as Turn['content'];
  const last = blocks.at(-1)?.type;
  return {
    role: 'assistant',
    content: last === 'text' || last === 'tool_use' ? blocks : [...blocks, { type: 'text', text: '(no answer)' }],
  };
}

async function answerTo(reply: Anthropic.Message, assignment: Assignment): Promise<Turn['content']> {
  const calls = reply.content.filter((block) => block.type === 'tool_use');
  if (reply.stop_reason === 'max_tokens') {
    // The last call may be half-written, and half a file must not be saved.
    const text = 'Your reply reached the length limit, and nothing in it was run. Work in smaller pieces.';
    if (calls.length === 0) return [{ type: 'text', text }];
    return calls.map(({ id }) => ({ type: 'tool_result', tool_use_id: id, content: text, is_error: true }));
  }
  const results: Turn['content'] = [];
  for (const call of calls) results.push(await useTool(call, assignment));
  return results;
}

export async function runLoop(assignment: Assignment): Promise<void> {
  const { api, sessionId, prompts } = assignment;
  const defaultHeaders = { 'x-claude-code-session-id': sessionId };
  const client = new Anthropic({
    baseURL: api.url,
    apiKey: api.key,
    authToken: null,
    maxRetries: RETRIES.refused,
    defaultHeaders,
  });
  const history: Turn[] = [];
  for (const text of prompts) {
    let content: Turn['content'] = [{ type: 'text', text }];
    while (content.length > 0) {
      history.push({ role: 'user', content });
      const reply = await ask(client, history, assignment);
      history.push(turnOf(reply));
      content = await answerTo(reply, assignment);
    }
  }
}
