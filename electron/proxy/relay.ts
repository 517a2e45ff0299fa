import type { IncomingMessage, ServerResponse } from 'node:http';
import { PassThrough, type Transform } from 'node:stream';
import { endToEndHeaders } from './headers.ts';

/** Streams a reply to the client as it comes. One that the upstream cuts is cut for the client too, so that it retries. */
export function relay(reply: IncomingMessage, response: ServerResponse, through: Transform = new PassThrough()): void {
  relayHead(reply, response);
  feed(reply, through).pipe(response, { end: false });
  through.once('end', () => (reply.complete ? response.end() : response.socket?.destroySoon()));
  response.once('close', () => through.destroy());
}

/** For a reply whose body was held back. */
export function relayHeld(reply: IncomingMessage, response: ServerResponse, body: Buffer): void {
  relayHead(reply, response);
  response.end(body);
}

function relayHead(reply: IncomingMessage, response: ServerResponse): void {
  response.sendDate = false;
  response.writeHead(reply.statusCode ?? 502, reply.statusMessage, endToEndHeaders(reply));
  response.flushHeaders();
}

/** Like `pipe`, but what has arrived of a cut reply still goes through, and is followed by an end. */
export function feed(reply: IncomingMessage, through: Transform): Transform {
  reply.on('error', () => {}).once('close', () => through.destroyed || through.end());
  return reply.pipe(through);
}
