import type { ServerResponse } from 'node:http';

const ERROR_TYPES: Record<number, string> = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  403: 'permission_error',
  404: 'not_found_error',
  413: 'request_too_large',
  429: 'rate_limit_error',
  529: 'overloaded_error',
};

/** An error in a form that every client knows how to show. */
export function apiError(status: number, message: string): { type: 'error'; error: { type: string; message: string } } {
  return { type: 'error', error: { type: ERROR_TYPES[status] ?? 'api_error', message } };
}

/** An answer that Plateau gives in the API's place. */
export class Refusal extends Error {
  readonly status: number;
  /** Whether trying again can help. Told that it cannot, Claude Code shows the message at once. */
  readonly passing: boolean;

  constructor(status: number, message: string, { passing = false } = {}) {
    super(message);
    this.status = status;
    this.passing = passing;
  }
}

export function refuse(response: ServerResponse, { status, message, passing }: Refusal): void {
  if (response.headersSent) return void response.destroy();
  response.setHeader('x-should-retry', String(passing));
  sendJson(response, apiError(status, message), status);
}

export function sendJson(response: ServerResponse, value: object, status = 200): void {
  const body = JSON.stringify(value);
  response.writeHead(status, { 'content-type': 'application/json', 'content-length': Buffer.byteLength(body) });
  response.end(body);
}
