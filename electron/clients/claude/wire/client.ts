// Claude Code's requests to the Messages API, as the engine's `Client`.
import { type Headers, headerOf } from '../../http/headers.ts';
import type { ApiBody, ApiCall } from '../../interfaces/provider.ts';
import { MAIN_CONVERSATION } from '../../../../shared/calls.ts';
import type { Client, Complaint, Passing, Reading } from '../../../core/engine/client.ts';
import type { ConversationRef } from '../../../core/engine/memory.ts';
import { cachedPrefixes, type Draft } from '../../../core/engine/draft.ts';
import type { Caller } from '../../../core/engine/request.ts';
import { emptyHistory, extendingHistory, type History } from '../../../core/history/history.ts';
import type { Work } from '../../../core/work.ts';
import { pass } from '../../../core/strategy/decide.ts';
import { claudeDialect } from '../dialect/index.ts';
import { compactionSize } from './compaction.ts';
import {
  accountOf,
  envelopeOf,
  identityOf,
  isSideCall,
  kindOf,
  loginOf,
  modelOf,
  preambleOf,
  projectOf,
} from './envelope.ts';
import { NestingError } from '../../http/json-spans.ts';
import { clientLifetime, markerChanges } from './markers.ts';
import { type ParsedRequest, parseRequest } from './request.ts';
import { writeRequest } from './write.ts';
import { type CacheLifetime, CLAUDE_CACHE } from './cache.ts';

interface Source {
  parsed: ParsedRequest;
  history: History;
  lifetime: CacheLifetime | undefined;
}

const UNKNOWN = 'unknown';
const NOT_UNDERSTOOD = pass('not-understood', 'Plateau could not read this request, so it went untouched.');
const SIDE_CALL = pass('side-call', 'A side call, sent untouched.');

export const claudeClient: Client<ApiCall, Source, ApiBody> = {
  compactCommand: '/compact',
  identify,
  read,
  write,
  preambleOf: ({ parsed }) => preambleOf(parsed),
  complaintIn,
  windowIn: (errorMessage) => Number(/\d+ tokens > (\d+) maximum/.exec(errorMessage)?.[1]) || undefined,
};

export function sessionIn(headers: Headers): string | undefined {
  return headerOf(headers, 'x-claude-code-session-id');
}

function identify({ at, headers }: ApiCall): Caller {
  return {
    at,
    sessionId: sessionIn(headers) ?? UNKNOWN,
    conversationId: headerOf(headers, 'x-claude-code-agent-id') ?? MAIN_CONVERSATION,
    agentType: headerOf(headers, 'x-claude-code-agent-type') ?? null,
    model: UNKNOWN,
    login: loginOf(headers),
  };
}

function* read(call: ApiCall, lastOf: (ref: ConversationRef) => Source | undefined): Work<Reading<Source> | Passing> {
  const { headers, body } = call;
  const byHeaders = identify(call);
  let parsed: ParsedRequest;
  try {
    parsed = yield* parseRequest(body, lastOf(byHeaders)?.parsed);
  } catch (error) {
    const refusal = error instanceof NestingError ? error.message : undefined;
    return { caller: byHeaders, decision: NOT_UNDERSTOOD, refusal };
  }
  const caller = { ...byHeaders, ...identityOf(headers, parsed), model: modelOf(parsed), account: accountOf(parsed) };
  if (isSideCall(parsed)) return { caller, decision: SIDE_CALL };

  const history = yield* extendingHistory(lastOf(caller)?.history ?? emptyHistory(claudeDialect), parsed.messages);
  const counting = call.route === 'count';
  const isMalformed = history.turns[0]?.source.role === 'system' || history.entries.length === 0;
  if (isMalformed || (counting && history.rounds.length === 0)) return { caller, decision: SIDE_CALL };
  const lifetime = clientLifetime(parsed, history);
  return {
    caller,
    source: { parsed, history, lifetime },
    hold: call.holdBody,
    content: {
      kind: counting ? 'side-question' : kindOf(headers, history),
      history,
      envelope: envelopeOf(parsed, headers),
      project: () => projectOf(parsed, history),
      cache: lifetime && CLAUDE_CACHE[lifetime],
      compactsAt: (apiWindow, chosen) => compactionSize(caller.model, apiWindow, headers, chosen),
      bytes: body.length,
    },
  };
}

function write({ parsed, history, lifetime }: Source, draft: Draft): ApiBody | undefined {
  const { layout, footprint } = draft;
  const prefixes = cachedPrefixes(draft);
  const wishes = prefixes && lifetime && { prefixes, lifetime, extension: footprint.extension };
  return writeRequest(parsed, history, layout, wishes ? markerChanges(parsed, history, layout, wishes) : []);
}

function complaintIn(errorMessage: string): Complaint | undefined {
  if (errorMessage.includes('prompt is too long')) return 'too-long';
  if (errorMessage.includes('bound to a different conversation')) return 'thinking';
  return /\bttl\b/.test(errorMessage) ? 'cache-lifetime' : undefined;
}
