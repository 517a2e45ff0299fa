// An answer as the API writes it: one JSON message, or a stream of events.
import type { Block } from '../../core/history/wire.ts';
import { isThinking } from '../../core/history/wire.ts';
import { apiError } from '../../proxy/refusal.ts';
import type { Answered } from './api.ts';
import { newId } from './message.ts';
import { tokensIn } from './prompt.ts';

type WireObject = { type: string } & Record<string, unknown>;

export function errorBody(status: number, message: string): WireObject {
  return { ...apiError(status, message), request_id: newId('req') };
}

function wireUsage({ usage, content, body }: Answered): Record<string, unknown> {
  const thinking = content.filter(isThinking).reduce((sum, block) => sum + tokensIn(block, body.model), 0);
  return {
    input_tokens: usage.input,
    cache_read_input_tokens: usage.cacheRead,
    cache_creation_input_tokens: usage.cacheWrite5m + usage.cacheWrite1h,
    output_tokens: usage.output,
    output_tokens_details: { thinking_tokens: thinking },
  };
}

/** Auto mode asks for a verdict on each call. The mock flags none. */
function safeguardResults({ body, content }: Answered): { safeguard_results?: WireObject[] } {
  if (body.safeguards === undefined) return {};
  const calls = content.filter(({ type }) => type === 'tool_use');
  const verdicts = Object.fromEntries(calls.map(({ id = '' }) => [id, { type: 'evaluated', outcome: 'not_flagged' }]));
  return { safeguard_results: [{ type: 'dangerous_tool_use', status: { type: 'available', tool_uses: verdicts } }] };
}

export function messageBody(answer: Answered): WireObject & { usage: Record<string, unknown> } {
  const { cacheWrite5m, cacheWrite1h } = answer.usage;
  return {
    id: newId('msg'),
    type: 'message',
    role: 'assistant',
    model: answer.body.model,
    content: answer.content,
    stop_reason: answer.stopReason,
    stop_sequence: null,
    usage: {
      ...wireUsage(answer),
      cache_creation: { ephemeral_5m_input_tokens: cacheWrite5m, ephemeral_1h_input_tokens: cacheWrite1h },
    },
  };
}

export function frame(event: WireObject): string {
  return `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`;
}

export interface Frame {
  text: string;
  /** The block that this frame ends, if another follows it. */
  ends?: Block;
}

export function streamFrames(answer: Answered): Frame[] {
  const message = messageBody(answer);
  const usage = { ...message.usage, output_tokens: 1, output_tokens_details: undefined };
  const ending = { stop_reason: answer.stopReason, stop_sequence: null, ...safeguardResults(answer) };
  const events: WireObject[] = [
    { type: 'message_start', message: { ...message, content: [], stop_reason: null, usage } },
    { type: 'ping' },
    ...answer.content.flatMap(blockEvents),
    { type: 'message_delta', delta: ending, usage: wireUsage(answer) },
    { type: 'message_stop' },
  ];
  return events.map((event, at) => ({
    text: frame(event),
    ends:
      event.type === 'content_block_stop' && events[at + 1]?.type === 'content_block_start'
        ? answer.content[Number(event.index)]
        : undefined,
  }));
}

function blockEvents(block: Block, index: number): WireObject[] {
  const [opening, ...deltas] = inParts(block);
  return [
    { type: 'content_block_start', index, content_block: opening },
    ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
    { type: 'content_block_stop', index },
  ];
}

/** The block as it opens, then the deltas that fill it. */
function inParts(block: Block): WireObject[] {
  switch (block.type) {
    case 'text':
      return [
        { ...block, text: '' },
        { type: 'text_delta', text: block.text },
      ];
    case 'thinking':
      return [
        { ...block, thinking: '', signature: '' },
        { type: 'thinking_delta', thinking: block.thinking },
        { type: 'signature_delta', signature: block.signature },
      ];
    case 'tool_use':
    case 'server_tool_use':
      return [
        { ...block, input: {} },
        { type: 'input_json_delta', partial_json: JSON.stringify(block.input) },
      ];
    default:
      return [block];
  }
}
