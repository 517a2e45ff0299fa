import { usageIn } from '../../../clients/codex/wire/reply.ts';
import { dollarsFor } from '../../../core/cost/prices.ts';
import { LISTED } from '../../../models/catalog.ts';
import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http';
import { buffer } from 'node:stream/consumers';
import zlib from 'node:zlib';
import { sendJson } from '../../../proxy/refusal.ts';
import { writeFrames } from '../deliver.ts';
import { listenOnLoopback } from '../listen.ts';
import { newId } from '../message.ts';
import type { Fault } from '../script.ts';
import { createResponsesApi, type ResponsesApiOptions, type ResponsesUsage } from './api.ts';
import { FAILURE_FRAME, responseFrames } from './events.ts';
import { type Item, isOnPlan, type ResponsesBody } from './request.ts';

export interface ResponsesMockOptions extends ResponsesApiOptions {
  port?: number;
  /** The shares of a plan's limits to report, from 0 to 1. It is asked on every reply to a plan's login. */
  plan?: () => { fiveHour: number; week: number };
  /** When a window of each meter ends, in milliseconds. By default they are counted from 1970. */
  planResetsAt?: number;
  /** False keeps nothing, for long runs. */
  keep?: boolean;
}

export interface ResponsesReceived {
  method: string;
  /** With any prefix and query. */
  url: string;
  route: 'responses' | 'upgrade' | 'other';
  headers: IncomingHttpHeaders;
  /** The bytes as they arrived. */
  raw: Buffer;
  /** Parsed. Only a request that was accepted is sure to have this shape. */
  body: ResponsesBody;
  /** 0 until it is answered. */
  status: number;
  error?: string;
  output?: Item[];
  usage?: ResponsesUsage;
  dropped?: string[];
}

export interface ResponsesMock {
  /** An origin. Any path that ends in `/responses` is answered. */
  url: string;
  /** Every request, oldest first. */
  received: ResponsesReceived[];
  /** Those to the responses route. */
  calls(): ResponsesReceived[];
  /** The message of each 400. */
  refusals(): string[];
  /** The id of each reasoning item that came after a changed prefix, and so never reached the model. */
  droppedReasoning(): string[];
  /** At list prices. */
  costUsd(): number;
  /** Each fault spoils one coming call, in order. */
  inject(...faults: Fault[]): void;
  close(): Promise<void>;
}

/** The Responses API on loopback, over HTTP alone: it answers a WebSocket's upgrade with 426. */
export async function startResponsesMock(options: ResponsesMockOptions = {}): Promise<ResponsesMock> {
  const api = createResponsesApi(options);
  const received: ResponsesReceived[] = [];
  const faults: Fault[] = [];
  let costUsd = 0;

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const entry = await receive(request);
    if (options.keep !== false) received.push(entry);
    const fail = (status: number, code: string, message: string): void => {
      Object.assign(entry, { status, error: message });
      sendJson(response, { error: { type: 'invalid_request_error', code, message } }, status);
    };
    if (entry.route === 'upgrade') return fail(426, 'upgrade_required', 'Use HTTP.');
    if (entry.route === 'other') return fail(404, 'not_found', 'Not found');
    if (!entry.headers.authorization) return fail(401, 'invalid_api_key', 'No key');

    const turnState = String(entry.headers['x-codex-turn-state'] ?? newId('turn'));
    response.setHeaders(new Map([['x-codex-turn-state', turnState], ...meterHeaders(options, entry.headers)]));
    const answer = await api(entry.body, entry.headers, faults.shift());
    if ('error' in answer) {
      response.setHeaders(new Map(Object.entries(answer.headers ?? {})));
      return fail(answer.status, answer.error.code, answer.error.message);
    }
    Object.assign(entry, { status: 200, output: answer.output, usage: answer.usage, dropped: answer.dropped });
    costUsd += dollarsFor(answer.body.model, usageIn({ ...answer.usage }), LISTED) ?? 0;
    response.setHeader('content-type', 'text/event-stream; charset=utf-8');
    const frames = responseFrames(answer).map((text) => ({ text }));
    await writeFrames(response, frames, { fault: answer.fault, errorFrame: FAILURE_FRAME });
  }

  const { url, close } = await listenOnLoopback(options.port, handle, (response, message) =>
    // Codex retries a 500 for minutes, and a script that threw will throw again.
    sendJson(response, { error: { type: 'invalid_request_error', message } }, 400),
  );

  return {
    url,
    received,
    calls: () => received.filter(({ route }) => route === 'responses'),
    refusals: () => received.flatMap(({ status, error = '' }) => (status === 400 ? [error] : [])),
    droppedReasoning: () => [...new Set(received.flatMap(({ dropped = [] }) => dropped))],
    costUsd: () => costUsd,
    inject: (...more) => void faults.push(...more),
    close,
  };
}

async function receive(request: IncomingMessage): Promise<ResponsesReceived> {
  const { method = '', url = '', headers } = request;
  const raw = await buffer(request);
  const isCall = method === 'POST' && url.split('?')[0]?.endsWith('/responses');
  const route = headers.upgrade ? 'upgrade' : isCall ? 'responses' : 'other';
  return { method, url, route, headers, raw, body: parse(raw, headers) as ResponsesBody, status: 0 };
}

function parse(raw: Buffer, headers: IncomingHttpHeaders): unknown {
  try {
    return JSON.parse((headers['content-encoding'] === 'zstd' ? zlib.zstdDecompressSync(raw) : raw).toString());
  } catch {
    return undefined;
  }
}

function meterHeaders(
  { plan, planResetsAt = 0, now = Date.now }: ResponsesMockOptions,
  headers: IncomingHttpHeaders,
): [string, string][] {
  if (!plan || !isOnPlan(headers)) return [];
  const { fiveHour, week } = plan();
  const meter = (name: string, used: number, minutes: number): [string, string][] => {
    const lengthMs = minutes * 60_000;
    const resetsAt = planResetsAt + Math.ceil((now(headers) - planResetsAt) / lengthMs) * lengthMs;
    return [
      [`x-codex-${name}-used-percent`, String(Math.round(used * 100))],
      [`x-codex-${name}-window-minutes`, String(minutes)],
      [`x-codex-${name}-reset-at`, String(Math.floor(resetsAt / 1000))],
    ];
  };
  return [...meter('primary', fiveHour, 5 * 60), ...meter('secondary', week, 7 * 24 * 60)];
}
