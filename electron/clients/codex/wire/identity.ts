// Whose call a request is, and what it is for. Codex says all of that in headers.
import { MAIN_CONVERSATION } from '../../../../shared/calls.ts';
import type { Caller } from '../../../core/engine/request.ts';
import { type Headers, headerOf } from '../../http/headers.ts';
import { parseObject } from '../../http/values.ts';

/** Only a plan's login names an account. */
export function accountIn(headers: Headers): string | undefined {
  return headerOf(headers, 'chatgpt-account-id');
}

/** The root conversation, which its subagents share. Older clients spell the header with an underscore. */
export function sessionIn(headers: Headers): string | undefined {
  return headerOf(headers, 'session-id') ?? headerOf(headers, 'session_id');
}

export function turnMetadataIn(headers: Headers): Record<string, unknown> {
  return parseObject(headerOf(headers, 'x-codex-turn-metadata') ?? '') ?? {};
}

/** The threads that Codex runs for itself: auto-review's, and the one that writes a title. */
const OWN_THREADS: Readonly<Record<string, string>> = { guardian_review: 'auto-review', thread_title: 'title' };

/** Undefined for a thread of the user's, or of a subagent. */
export function choreIn(headers: Headers): string | undefined {
  const source = String(turnMetadataIn(headers).thread_source);
  if (Object.hasOwn(OWN_THREADS, source)) return OWN_THREADS[source];
  return headerOf(headers, 'x-openai-subagent') === 'guardian' ? OWN_THREADS.guardian_review : undefined;
}

export function callerOf({ at, headers }: { at: number; headers: Headers }): Caller {
  const thread = headerOf(headers, 'thread-id');
  const sessionId = sessionIn(headers) ?? thread ?? 'unknown';
  const subagent = thread !== sessionId && !choreIn(headers) ? thread : undefined;
  const account = accountIn(headers);
  return {
    at,
    sessionId,
    conversationId: subagent ?? MAIN_CONVERSATION,
    agentType: subagent ? agentNameIn(headers) : null,
    model: 'unknown',
    login: account ? 'subscription' : 'api-key',
    account,
  };
}

/** A spawned agent has a path, such as `/root/review`. */
function agentNameIn(headers: Headers): string | null {
  const { agent_name: path } = turnMetadataIn(headers);
  const name = typeof path === 'string' ? /^\/root\/(.{1,100})/.exec(path)?.[1] : undefined;
  return name ?? headerOf(headers, 'x-openai-subagent') ?? null;
}
