import type { IncomingMessage } from 'node:http';
import type { ApiBody, Provider } from '../clients/interfaces/provider.ts';
import type { Work } from '../core/work.ts';
import type { Exchange, ReplySummary } from '../core/engine/ports.ts';
import { withoutCredentials } from './headers.ts';
import { MB } from './limits.ts';
import { feed, relay, relayHeld } from './relay.ts';
import { ReplyTap } from './reply-tap.ts';
import { encodeAgain } from './encoding.ts';
import type { Forwarding, Sending } from './forwarding.ts';

const MAX_HELD_ERROR_BYTES = MB;

const NO_REPLY: Readonly<ReplySummary> = {
  status: 0,
  usage: null,
  extraUsage: [],
  priceFactor: 1,
  signatures: [],
  stopReason: null,
  errorMessage: null,
};

export interface Driving {
  provider: Provider;
  clientBytes: Buffer;
  /** Counting tokens is free. */
  isBilled: boolean;
  ownKey: string | undefined;
  silentMs: number;
  onSilence(this: void): void;
  onFault(this: void, error: unknown): void;
  inBackground(this: void, work: Work<void>): void;
}

/** Sends what the engine prepared, tries earlier forms where that is refused, and tells it how the call ended. */
export function driveExchange(forwarding: Forwarding, exchange: Exchange<ApiBody>, driving: Driving): void {
  const { provider, clientBytes, isBilled, ownKey, silentMs, onSilence, onFault, inBackground } = driving;
  const { request, response } = forwarding;
  let tap: ReplyTap | undefined;
  let isSent = false;
  let isFinished = false;
  let isSilent = false;
  const silence = setTimeout(() => {
    isSilent = true;
    if (isBilled) onSilence();
  }, silentMs).unref();

  function hear(): void {
    isSilent = false;
    if (!isFinished) silence.refresh();
  }

  const redacted = (text: string): string => withoutCredentials(text, request.headers, ownKey);

  /** The engine promises not to throw. If it does, the reply must still reach the client. */
  function tell<T>(work: () => T): T | undefined {
    try {
      return work();
    } catch (error) {
      onFault(error);
      return undefined;
    }
  }

  function markSent(): void {
    if (isSent) return;
    isSent = true;
    inBackground(tellSent());
  }

  function* tellSent(): Work<void> {
    try {
      yield* exchange.sent();
    } catch (error) {
      onFault(error);
    }
  }

  function finish(summary = NO_REPLY): void {
    if (isFinished) return;
    isFinished = true;
    clearTimeout(silence);
    markSent();
    if (!isBilled) return;
    const ending = endingOf(summary);
    tell(() =>
      exchange.finish({ ...summary, ending, errorMessage: summary.errorMessage && redacted(summary.errorMessage) }),
    );
  }

  /** An upstream that breaks off is heard of before the client's side closes. */
  function endingOf({ status, ending }: ReplySummary): ReplySummary['ending'] {
    if (!forwarding.hasClosed) return ending;
    if (isSilent && (ending || status === 0)) return 'silent';
    return ending === 'cut-short' || status === 0 ? 'interrupted' : ending;
  }

  function send(mayHold = true): void {
    const pieces = exchange.body;
    if (!pieces) return sendBody({ pieces: [clientBytes], isDecoded: false }, mayHold);
    encodeAgain(pieces, request.headers['content-encoding'], (encoded) =>
      sendBody({ pieces: encoded ? [encoded] : pieces, isDecoded: !encoded }, mayHold),
    );
  }

  function sendBody(body: Sending['body'], mayHold: boolean): void {
    forwarding.send({
      body,
      onSent: markSent,
      onFailure: finish,
      onReply(reply) {
        hear();
        if (mayHold && tell(() => exchange.mayFallBack(reply.statusCode ?? 0))) return fallBackAfter(reply);
        tap = new ReplyTap(provider, request, reply, finish);
        relay(reply, response, tap);
        reply.on('data', hear);
      },
    });
  }

  function fallBackAfter(refused: IncomingMessage): void {
    const held: Buffer[] = [];
    let bytes = 0;
    let summary = NO_REPLY;
    feed(refused, new ReplyTap(provider, request, refused, (read) => (summary = read)))
      .on('data', (chunk: Buffer) => {
        held.push(chunk);
        bytes += chunk.length;
        if (bytes > MAX_HELD_ERROR_BYTES) refused.destroy();
      })
      .once('end', () => {
        if (forwarding.hasClosed) return;
        markSent();
        const hasOtherForm = tell(() => exchange.fallBack(redacted(summary.errorMessage ?? '')));
        // A refusal that was cut short cannot be passed on as it came, so it is asked for again.
        if (hasOtherForm !== false || !refused.complete) return send(hasOtherForm === true);
        finish(summary);
        relayHeld(refused, response, Buffer.concat(held));
      });
  }

  response.once('close', () => {
    tap?.summarize();
    finish();
  });
  send();
}
