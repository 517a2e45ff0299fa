import { newId } from '../message.ts';
import type { ResponsesAnswer } from './api.ts';
import { type Item, textIn } from './request.ts';

type StreamEvent = { type: string } & Record<string, unknown>;

const frame = (event: StreamEvent): string => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`;

export const FAILURE_FRAME = frame({
  type: 'response.failed',
  response: { status: 'failed', error: { code: 'server_error', message: 'The server had an error.' } },
});

/** An answer as server-sent events. */
export function responseFrames({ body, output, usage, dropped }: ResponsesAnswer): string[] {
  const response = { id: newId('resp'), object: 'response', model: body.model };
  const transformations = dropped.map((id) => ({ type: 'reasoning_dropped', item_id: id, reason: 'prefix_mismatch' }));
  const events: StreamEvent[] = [
    { type: 'response.created', response: { ...response, status: 'in_progress' } },
    ...output.flatMap(eventsOf),
    {
      type: 'response.completed',
      response: { ...response, status: 'completed', output, usage, input_transformations: transformations },
    },
  ];
  return events.map(frame);
}

function eventsOf(item: Item, output_index: number): StreamEvent[] {
  const done = { type: 'response.output_item.done', output_index, item };
  const added = { ...done, type: 'response.output_item.added' };
  if (item.type !== 'message') return [{ ...added, item: { ...item, encrypted_content: undefined } }, done];
  return [
    { ...added, item: { ...item, content: [] } },
    { type: 'response.output_text.delta', item_id: item.id, output_index, content_index: 0, delta: textIn(item) },
    done,
  ];
}
