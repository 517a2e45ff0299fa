import { createParser } from 'eventsource-parser';
import { z } from 'zod';
import type { Change } from './events.ts';
import { changeSchema } from './events.ts';
import type { ExportRequest } from './history.ts';
import { EXPORT_ROUTE } from './history.ts';
import type { InputOf, OutputOf, Route } from './route.ts';
import { localDay } from '../format.ts';
import { API_PREFIX, ApiError } from './route.ts';

export const EVENTS_ROUTE = 'events';

export interface ControlAddress {
  /** Such as `http://127.0.0.1:4748`. */
  url: string;
  token: string;
}

/** `offline` is retried until the service is back. `refused` is final: the token is wrong. */
export type LinkState = 'online' | 'offline' | 'refused';

export type InputArgument<R extends Route> = undefined extends InputOf<R> ? [input?: InputOf<R>] : [input: InputOf<R>];

export interface Caller {
  /** Rejects with an `ApiError`. */
  call<R extends Route>(this: void, route: R, ...input: InputArgument<R>): Promise<OutputOf<R>>;
}

export interface ControlClient extends Caller {
  download(request: ExportRequest): Promise<{ fileName: string; blob: Blob }>;
  /** Reconnects by itself, and each connection starts with a change to every topic. Returns the way to stop. */
  subscribe(onChange: (change: Change) => void, onLink?: (state: LinkState) => void): () => void;
}

const RETRY_MS = { first: 200, longest: 3000 };
const failureSchema = z.object({ error: z.object({ message: z.string() }) });

/** The token rides in the fragment, which a browser sends to no server. `view` is a screen, such as `/popover`. */
export function pageUrl({ url, token }: ControlAddress, view?: string): string {
  return `${url}/#${new URLSearchParams(view ? { token, view } : { token })}`;
}

export function createClient(address: ControlAddress, signal?: AbortSignal): ControlClient {
  return {
    async call(route, ...[input]) {
      const response = await send(address, route.name, post(input, signal));
      const body: unknown = response.status === 204 ? undefined : await response.json().catch(unreachable);
      const output = route.output.safeParse(body);
      if (output.success) return output.data as OutputOf<typeof route>;
      throw new ApiError(502, 'The running service is another version of Plateau. Restart it, then try again.');
    },
    async download(request) {
      const response = await send(address, EXPORT_ROUTE, post(request, signal));
      return { fileName: exportName(request), blob: await response.blob().catch(unreachable) };
    },
    subscribe(onChange, onLink = () => {}) {
      const stop = new AbortController();
      void follow(address, stop.signal, onChange, onLink);
      return () => stop.abort();
    },
  };
}

function exportName({ by, format, sessionId, from }: ExportRequest): string {
  const now = new Date();
  const time = now.toTimeString().slice(0, 8).replaceAll(':', '');
  const scope = sessionId ? `session-${sessionId.replaceAll(/\W/g, '').slice(0, 8)}` : from && `from-${from}`;
  return `${['plateau', scope, 'by', by, localDay(now.getTime()), time].filter(Boolean).join('-')}.${format}`;
}

function post(input: unknown, signal: AbortSignal | undefined): RequestInit {
  return { method: 'POST', body: JSON.stringify(input), signal };
}

function unreachable(cause: unknown): never {
  throw new ApiError(0, 'The Plateau service is not answering.', { cause });
}

async function send({ url, token }: ControlAddress, name: string, init: RequestInit): Promise<Response> {
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  const response = await fetch(url + API_PREFIX + name, { ...init, headers }).catch(unreachable);
  if (response.ok) return response;
  const failure = failureSchema.safeParse(await response.json().catch(() => undefined));
  throw new ApiError(response.status, failure.data?.error.message ?? `The service answered ${response.status}.`);
}

async function follow(
  address: ControlAddress,
  signal: AbortSignal,
  onChange: (change: Change) => void,
  onLink: (state: LinkState) => void,
): Promise<void> {
  let wait = RETRY_MS.first;
  let isKnownOffline = false;
  while (!signal.aborted) {
    try {
      const response = await send(address, EVENTS_ROUTE, { signal });
      wait = RETRY_MS.first;
      isKnownOffline = false;
      onLink('online');
      await readChanges(response, onChange);
    } catch (error) {
      if (error instanceof ApiError && error.status === 401) return onLink('refused');
    }
    if (signal.aborted) return;
    if (!isKnownOffline) onLink('offline');
    isKnownOffline = true;
    await pause(wait, signal);
    wait = Math.min(wait * 2, RETRY_MS.longest);
  }
}

async function readChanges(response: Response, onChange: (change: Change) => void): Promise<void> {
  const parser = createParser({ onEvent: ({ data }) => onChange(changeSchema.parse(JSON.parse(data))) });
  // Safari cannot iterate over a stream, but it can pipe one.
  await response.body
    ?.pipeThrough(new TextDecoderStream())
    .pipeTo(new WritableStream({ write: (text) => parser.feed(text) }));
}

function pause(ms: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const done = (): void => {
      clearTimeout(timer);
      signal.removeEventListener('abort', done);
      resolve();
    };
    const timer = setTimeout(done, ms);
    signal.addEventListener('abort', done);
  });
}
