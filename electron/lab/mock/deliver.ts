import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { gzipSync } from 'node:zlib';
import type { Answered } from './api.ts';
import { errorBody, frame, messageBody, streamFrames } from './events.ts';

const DEFAULT_EVENTS_BEFORE_FAULT = 2;

/** Writes an answer, spoiling it as its fault says. A reply that is not streamed counts as a single event. */
export async function deliver(response: ServerResponse, answer: Answered): Promise<void> {
  const { fault, body } = answer;
  const frames = body.stream ? streamFrames(answer) : [JSON.stringify(messageBody(answer))];
  const write = (parts: readonly string[]): void => parts.forEach((part) => response.write(part));
  response.setHeader('content-type', body.stream ? 'text/event-stream; charset=utf-8' : 'application/json');

  if (fault === undefined || fault.kind === 'status') {
    write(frames);
    return void response.end();
  }
  if (fault.kind === 'gzip') return void response.setHeader('content-encoding', 'gzip').end(gzipSync(frames.join('')));

  const delivered = Math.min(fault.afterEvents ?? DEFAULT_EVENTS_BEFORE_FAULT, frames.length - 1);
  const rest = frames.slice(delivered);
  write(frames.slice(0, delivered));
  switch (fault.kind) {
    case 'reset':
      // A reset discards what is still unsent, so wait until the events have left.
      if (delivered > 0) await new Promise((resolve) => response.write('', resolve));
      return void response.socket?.resetAndDestroy();
    case 'half-event':
      return void response.end(rest[0]?.slice(0, rest[0].length / 2));
    case 'error-event':
      return void response.end(frame(errorBody(529, 'Overloaded')));
    case 'stall':
      await (fault.until ?? once(response, 'close'));
      write(rest);
      return void response.end();
  }
}
