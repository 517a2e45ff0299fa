// Codex's requests to the Responses API, as the engine's `Client`.
import type { Client, Passing, Reading } from '../../../core/engine/client.ts';
import type { ConversationRef } from '../../../core/engine/memory.ts';
import { emptyHistory, extendingHistory, openingOf } from '../../../core/history/history.ts';
import { workingDirectoryOf } from '../../../core/history/prompts.ts';
import { pass } from '../../../core/strategy/decide.ts';
import type { Work } from '../../../core/work.ts';
import type { Headers } from '../../http/headers.ts';
import { NestingError } from '../../http/json-spans.ts';
import type { ApiBody, ApiCall } from '../../interfaces/provider.ts';
import { codexDialect } from '../dialect/index.ts';
import { envelopeOf, fieldOf, hasTools, preambleOf } from './envelope.ts';
import { callerOf, choreIn, turnMetadataIn } from './identity.ts';
import { messagesOf } from './items.ts';
import { type ParsedRequest, parseRequest, preambleLength } from './request.ts';
import { cacheFor, compactionSize } from './terms.ts';
import { type Source, writeRequest } from './write.ts';

const NOT_UNDERSTOOD = pass('not-understood', 'Plateau could not read this request, so it went untouched.');
const SIDE_CALL = pass('side-call', 'A side call, sent untouched.');

export const codexClient: Client<ApiCall, Source, ApiBody> = {
  compactCommand: '/compact',
  identify: callerOf,
  read,
  write: (source, { layout }) => writeRequest(source, layout),
  preambleOf: ({ parsed }) => preambleOf(parsed),
  complaintIn: (errorMessage) => (/context (window|length)/.test(errorMessage) ? 'too-long' : undefined),
};

function* read(call: ApiCall, lastOf: (ref: ConversationRef) => Source | undefined): Work<Reading<Source> | Passing> {
  const { headers, body } = call;
  const byHeaders = callerOf(call);
  const last = lastOf(byHeaders);
  let parsed: ParsedRequest;
  try {
    parsed = yield* parseRequest(body, last?.parsed);
  } catch (error) {
    const refusal = error instanceof NestingError ? error.message : undefined;
    return { caller: byHeaders, decision: NOT_UNDERSTOOD, refusal };
  }
  const model = fieldOf(parsed, 'model');
  const caller = typeof model === 'string' ? { ...byHeaders, model } : byHeaders;
  const preamble = preambleLength(parsed.messages);
  if (preamble === parsed.messages.length || isSideCall(parsed, headers)) return { caller, decision: SIDE_CALL };

  const messages = messagesOf(parsed.messages.slice(preamble));
  const history = yield* extendingHistory(last?.history ?? emptyHistory(codexDialect), messages);
  const compacts =
    parsed.messages.at(-1)?.type === 'compaction_trigger' || turnMetadataIn(headers).request_kind === 'compaction';
  return {
    caller,
    source: { parsed, preamble, history },
    hold: call.holdBody,
    content: {
      kind: compacts ? 'compaction' : 'turn',
      history,
      envelope: envelopeOf(parsed, headers),
      project: () => workingDirectoryOf(openingOf(history), codexDialect) ?? null,
      cache: cacheFor(caller.login, caller.model),
      compactsAt: (apiWindow, chosen) => Math.min(apiWindow, chosen ?? compactionSize(caller.model)),
      bytes: body.length,
    },
  };
}

/** A call with no tools is no agent's turn, and one that goes on from a stored reply holds only part of a history. */
function isSideCall(request: ParsedRequest, headers: Headers): boolean {
  const isPartial = Boolean(fieldOf(request, 'previous_response_id') ?? fieldOf(request, 'conversation'));
  return choreIn(headers) !== undefined || isPartial || fieldOf(request, 'generate') === false || !hasTools(request);
}
