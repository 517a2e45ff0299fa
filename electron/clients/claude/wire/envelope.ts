// What a request says of itself beside its messages: whose it is, what kind of call, which tools and settings.
import { type Headers, headerOf } from '../../http/headers.ts';
import { MAIN_CONVERSATION, type CallRecord } from '../../../../shared/calls.ts';
import { digestOf, type History, openingOf } from '../../../core/history/history.ts';
import { workingDirectoryIn } from '../dialect/notices.ts';
import type { ParsedRequest } from './request.ts';
import { tokensIn } from '../../../core/history/tokens.ts';
import { readerAmong } from '../dialect/tools.ts';
import { type Block, blocksOf, isRecord, textOf } from '../../../core/history/wire.ts';
import type { Envelope } from '../../../core/engine/request.ts';
import { workingDirectoryOf } from '../../../core/history/prompts.ts';

/** A gateway's own token comes as a bearer token too. Only a plan's login comes with the OAuth beta. */
export function loginOf(headers: Headers): CallRecord['login'] {
  const isOauth = /(^|,)\s*oauth-/.test(headerOf(headers, 'anthropic-beta') ?? '');
  return isOauth && /^Bearer /i.test(headerOf(headers, 'authorization') ?? '') ? 'subscription' : 'api-key';
}

export function accountOf(request: ParsedRequest): string | undefined {
  const metadata = request.fields.get('metadata')?.value;
  return isRecord(metadata) ? /account_(?:uuid":")?([0-9a-f-]{36})/i.exec(String(metadata.user_id))?.[1] : undefined;
}

function blocksIn(request: ParsedRequest, field: 'system' | 'tools'): Block[] {
  const value = request.fields.get(field)?.value;
  return blocksOf(typeof value === 'string' || Array.isArray(value) ? value : undefined).filter(isRecord);
}

/** A call with no tools of the client's own is no agent's turn, and one with `thread` holds only part of a history. */
export function isSideCall(request: ParsedRequest): boolean {
  return (
    request.fields.has('thread') || !blocksIn(request, 'tools').some((tool) => (tool.type ?? 'custom') === 'custom')
  );
}

export function modelOf(request: ParsedRequest): string {
  const model = request.fields.get('model')?.value;
  return typeof model === 'string' ? model : 'unknown';
}

const measured = new WeakMap<object, { digest: string; tokens: number }>();

function measure(request: ParsedRequest, field: 'system' | 'tools'): { digest: string; tokens: number } {
  const value = request.fields.get(field)?.value;
  const known = Array.isArray(value) ? measured.get(value) : undefined;
  if (known) return known;
  // A deferred tool is not in the prompt until a reference loads it. The billing line never is, and may change each time.
  const loaded = blocksIn(request, field).filter(
    ({ defer_loading, text }) =>
      !defer_loading && !(typeof text === 'string' && text.startsWith('x-anthropic-billing-header:')),
  );
  const text = JSON.stringify(loaded.map(({ cache_control: _marker, ...block }) => block));
  const result = { digest: digestOf(text), tokens: tokensIn(text.length) };
  if (Array.isArray(value)) measured.set(value, result);
  return result;
}

export function preambleOf(request: ParsedRequest): { label: string; text: string }[] {
  const tools = blocksIn(request, 'tools').filter(({ defer_loading }) => !defer_loading);
  return [
    { label: 'System prompt', text: blocksIn(request, 'system').map(textOf).join('\n') },
    ...tools.map(({ cache_control: _marker, ...tool }) => ({
      label: `Tool: ${tool.name}`,
      text: JSON.stringify(tool),
    })),
  ];
}

/** Up to version 5, a model takes its earlier thinking whatever has changed before it. */
const UNBOUND_MODELS = /^claude-(3|[a-z]+-(4|5(?!-[1-9]\b))\b)/;

export function envelopeOf(request: ParsedRequest, headers: Headers): Envelope {
  const field = (name: string): unknown => request.fields.get(name)?.value;
  const [tools, system] = [measure(request, 'tools'), measure(request, 'system')];
  const thinking = field('thinking');
  const settings = JSON.stringify([thinking, field('output_config'), field('tool_choice'), field('speed')]);
  return {
    preambleKey: tools.digest + system.digest + settings,
    preambleTokens: tools.tokens + system.tokens,
    reader: readerAmong(blocksIn(request, 'tools').map((tool) => String(tool.name))),
    // Auto mode's safety check reads the calls in the request.
    deepestFold: request.fields.has('safeguards') ? 'notices' : undefined,
    manualThinking: isRecord(thinking) && thinking.type === 'enabled',
    bindsThinking: !UNBOUND_MODELS.test(modelOf(request)),
    continues: request.fields.has('fallback_credit_token'),
    clientVersion: /^claude-cli\/([\d.]{1,20})/.exec(headerOf(headers, 'user-agent') ?? '')?.[1],
    unasked: !['manual', 'reactive'].includes(headerOf(headers, 'x-claude-code-compaction') ?? 'manual'),
  };
}

/** Older clients name neither the session nor the subagent in a header; the first message then tells them apart. */
export function identityOf(headers: Headers, request: ParsedRequest): { sessionId: string; conversationId: string } {
  const byOpening = (): string => digestOf(blocksOf(request.messages[0]?.content).map(textOf).join('\n'));
  const metadata = request.fields.get('metadata')?.value;
  const inMetadata = (): string | undefined =>
    isRecord(metadata) ? /session_(?:id":")?([\w-]{8,64})/.exec(String(metadata.user_id))?.[1] : undefined;
  const isSubagent = blocksIn(request, 'system')[0]?.text?.slice(0, 300).includes('cc_is_subagent=true');
  return {
    sessionId: headerOf(headers, 'x-claude-code-session-id') ?? inMetadata() ?? byOpening(),
    conversationId: headerOf(headers, 'x-claude-code-agent-id') ?? (isSubagent ? byOpening() : MAIN_CONVERSATION),
  };
}

export function kindOf(headers: Headers, history: History): Exclude<CallRecord['kind'], 'side'> {
  const hint = headerOf(headers, 'x-claude-code-request-class');
  if (hint === 'compaction') return 'compaction';
  if (hint === 'auxiliary') return 'side-question';
  const last = history.rounds.at(-1);
  if (hint !== undefined || !last) return 'turn';
  const added = last.answers.flatMap((turn) => turn.entries);
  const starts = (opening: RegExp): boolean => added.some(({ block }) => opening.test(block.text ?? ''));
  if (starts(/^CRITICAL: Respond with TEXT ONLY/)) return 'compaction';
  // The client caches a call that will not join the history only as far as the last reply.
  const offshoot =
    added.length > 0 &&
    last.reply.some(({ block }) => block.cache_control) &&
    !added.some(({ block }) => block.cache_control);
  return offshoot || starts(/^(<system-reminder>\s?)?This is a side question from the user/) ? 'side-question' : 'turn';
}

export function projectOf(request: ParsedRequest, history: History): string | null {
  const inSystem = (): string | undefined => workingDirectoryIn(blocksIn(request, 'system').map(textOf).join('\n'));
  return workingDirectoryOf(openingOf(history), history.dialect) ?? inSystem() ?? null;
}
