import type { Fault } from './script.ts';
import { once } from 'node:events';
import type { ServerResponse } from 'node:http';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import type { Block } from '../../core/history/wire.ts';
import type { Answered } from './api.ts';
import { errorBody, type Frame, frame, messageBody, streamFrames } from './events.ts';

const DEFAULT_EVENTS_BEFORE_FAULT = 2;
/** Enough for the real client to read a file. */
const AFTER_A_CALL_MS = 40;

/** Takes the time between a block and the next one of the same reply. */
export type Pace = (ended: Block, reply: readonly Block[]) => Promise<unknown>;

/** The client starts a tool as soon as its call ends, so results come in while a model still writes the next call. */
export const modelPace: Pace = ({ type }) => (type === 'tool_use' ? sleep(AFTER_A_CALL_MS) : nextTurn());

/** Writes an answer of the Messages API. A reply that is not streamed counts as a single event. */
export async function deliver(response: ServerResponse, answer: Answered, pace: Pace): Promise<void> {
  const { fault, body, content } = answer;
  const frames: Frame[] = body.stream ? streamFrames(answer) : [{ text: JSON.stringify(messageBody(answer)) }];
  response.setHeader('content-type', body.stream ? 'text/event-stream; charset=utf-8' : 'application/json');
  const errorFrame = frame(errorBody(529, 'Overloaded'));
  await writeFrames(response, frames, { fault, errorFrame, afterBlock: (ended) => pace(ended, content) });
}

interface Delivery {
  fault: Fault | undefined;
  /** The event by which this API reports a failure in mid-stream. */
  errorFrame: string;
  afterBlock?: (ended: Block) => Promise<unknown>;
}

/** Writes a reply's events, spoiling them as the fault says. */
export async function writeFrames(
  response: ServerResponse,
  frames: readonly Frame[],
  { fault, errorFrame, afterBlock }: Delivery,
): Promise<void> {
  async function write(parts: readonly Frame[]): Promise<void> {
    for (const { text, ends } of parts) {
      response.write(text);
      if (ends) await afterBlock?.(ends);
    }
  }

  if (fault === undefined || fault.kind === 'status') {
    await write(frames);
    return void response.end();
  }
  if (fault.kind === 'gzip')
    return void response.setHeader('content-encoding', 'gzip').end(gzipSync(frames.map(({ text }) => text).join('')));

  const delivered = Math.min(fault.afterEvents ?? DEFAULT_EVENTS_BEFORE_FAULT, frames.length - 1);
  const rest = frames.slice(delivered);
  await write(frames.slice(0, delivered));
  switch (fault.kind) {
    case 'reset':
      // A reset discards what is still unsent, so wait until the events have left.
      if (delivered > 0) await new Promise((resolve) => response.write('', resolve));
      return void response.socket?.resetAndDestroy();
    case 'half-event':
      return void response.end(rest[0]?.text.slice(0, rest[0].text.length / 2));
    case 'error-event':
      return void response.end(errorFrame);
    case 'stall':
      await (fault.until ?? once(response, 'close'));
      await write(rest);
      return void response.end();
  }
}
