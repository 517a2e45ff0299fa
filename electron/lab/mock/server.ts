import { listenOnLoopback } from './listen.ts';
import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import type { Usage } from '../../../shared/usage.ts';
import type { Block } from '../../core/history/wire.ts';
import { sendJson } from '../../proxy/refusal.ts';
import type { ApiOptions } from './api.ts';
import { createInProcessApi } from './api.ts';
import { deliver, modelPace, type Pace } from './deliver.ts';
import { errorBody } from './events.ts';
import { newId } from './message.ts';
import type { RequestBody } from './request.ts';
import type { Fault } from './script.ts';
import { judge } from './validate.ts';

export interface MockOptions extends ApiOptions {
  port?: number;
  /** The shares of a subscription's limits to report, from 0 to 1. It is asked on every reply. */
  plan?: () => { fiveHour: number; week: number } | undefined;
  /** When a window of each meter ends, in milliseconds. By default they are counted from 1970. */
  planResetsAt?: number;
  /** The wait between the blocks of a streamed reply. By default, a short one after each call. */
  pace?: Pace;
  /** False keeps nothing, for long runs. */
  keep?: boolean;
}

export interface Received {
  method: string;
  /** With any prefix and query. */
  url: string;
  route: 'messages' | 'count_tokens' | 'other';
  headers: IncomingHttpHeaders;
  /** The bytes as they arrived. */
  raw: Buffer;
  /** Parsed. Only a request that was accepted is sure to have this shape. */
  body: RequestBody;
  /** 0 until it is answered. */
  status: number;
  error?: string;
  content?: Block[];
  usage?: Usage;
  costUsd: number;
  /** The connection closed before the reply was complete. */
  aborted: boolean;
}

export interface MockApi {
  url: string;
  /** Every request, oldest first. */
  received: Received[];
  /** Those to the messages route. */
  calls(): Received[];
  /** The message of each 400 and 413. */
  refusals(): string[];
  costUsd(): number;
  /** Each fault spoils one coming call, in order. */
  inject(...faults: Fault[]): void;
  close(): Promise<void>;
}

const MAX_BODY_BYTES = 32 * 1024 * 1024;
const HOUR_SECONDS = 3600;

/** The Messages API on loopback. */
export async function startMockApi(options: MockOptions = {}): Promise<MockApi> {
  const api = createInProcessApi(options);
  const received: Received[] = [];
  const faults: Fault[] = [];
  let costUsd = 0;

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const entry = await receive(request);
    if (options.keep !== false) received.push(entry);
    response.on('close', () => (entry.aborted = !response.writableFinished));
    response.setHeaders(new Map([['request-id', newId('req')], ...planHeaders(options, entry.headers)]));
    const fail = (status: number, error: string, headers: Record<string, string> = {}): void => {
      Object.assign(entry, { status, error });
      sendJson(response.setHeaders(new Map(Object.entries(headers))), errorBody(status, error), status);
    };

    if (entry.route === 'other')
      return entry.url.endsWith('/v1/messages') ? fail(401, 'No key') : fail(404, 'Not found');
    if (entry.raw.length > MAX_BODY_BYTES) return fail(413, 'Request exceeds the maximum size');
    if (entry.route === 'count_tokens') {
      const verdict = judge(entry.body, Infinity);
      if (verdict.refusal !== undefined) return fail(400, verdict.refusal);
      entry.status = 200;
      return sendJson(response, { input_tokens: verdict.prompt.tokens });
    }
    const answer = await api(entry.body, entry.headers, faults.shift());
    if ('error' in answer) return fail(answer.status, answer.error, answer.headers);
    Object.assign(entry, { status: 200, content: answer.content, usage: answer.usage, costUsd: answer.costUsd });
    costUsd += answer.costUsd;
    await deliver(response, answer, options.pace ?? modelPace);
  }

  const { url, close } = await listenOnLoopback(options.port, handle, (response, message) =>
    // A script that threw will throw again, so spare the client its three minutes of retries.
    sendJson(response.setHeader('x-should-retry', 'false'), errorBody(500, message), 500),
  );

  return {
    url,
    received,
    calls: () => received.filter(({ route }) => route === 'messages'),
    refusals: () => received.flatMap(({ status, error = '' }) => (status === 400 || status === 413 ? [error] : [])),
    costUsd: () => costUsd,
    inject: (...more) => void faults.push(...more),
    close,
  };
}

async function receive(request: IncomingMessage): Promise<Received> {
  const { method = '', url = '', headers } = request;
  const raw = await buffer(request);
  const body = parse(raw, headers) as RequestBody;
  // With no body and no key it is `doctor`'s probe, and no call.
  const route = raw.length === 0 && !headers['x-api-key'] ? 'other' : routeOf(method, url);
  return { method, url, route, headers, raw, body, status: 0, costUsd: 0, aborted: false };
}

function routeOf(method: string, url: string): Received['route'] {
  const [path = ''] = url.split('?');
  if (method !== 'POST') return 'other';
  if (path.endsWith('/v1/messages')) return 'messages';
  return path.endsWith('/v1/messages/count_tokens') ? 'count_tokens' : 'other';
}

function parse(raw: Buffer, headers: IncomingHttpHeaders): unknown {
  try {
    return JSON.parse((headers['content-encoding'] === 'gzip' ? gunzipSync(raw) : raw).toString());
  } catch {
    return undefined;
  }
}

function planHeaders(
  { plan, planResetsAt = 0, now = Date.now }: MockOptions,
  headers: IncomingHttpHeaders,
): [string, string][] {
  const shares = plan?.();
  if (!shares) return [];
  const { fiveHour, week } = shares;
  const origin = Math.floor(planResetsAt / 1000);
  const nowSeconds = now(headers) / 1000;
  const meter = (name: string, used: number, hours: number): [string, string][] => [
    [`${name}-utilization`, used.toFixed(2)],
    [
      `${name}-reset`,
      String(origin + Math.ceil((nowSeconds - origin) / (hours * HOUR_SECONDS)) * hours * HOUR_SECONDS),
    ],
    [`${name}-status`, used >= 1 ? 'rejected' : 'allowed'],
  ];
  const meters: [string, string][] = [['status', 'allowed'], ...meter('5h', fiveHour, 5), ...meter('7d', week, 7 * 24)];
  return meters.map(([name, value]) => [`anthropic-ratelimit-unified-${name}`, value]);
}
