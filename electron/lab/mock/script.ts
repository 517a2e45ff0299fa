import type { IncomingHttpHeaders } from 'node:http';
import type { Block } from '../../core/history/wire.ts';
import type { RequestBody } from './request.ts';

export interface MockRequest {
  body: RequestBody;
  headers: IncomingHttpHeaders;
}

export interface ToolCall {
  name: string;
  input: Record<string, unknown>;
  id?: string;
}

/** `afterEvents` counts the stream's events that get through first (default 2); at 0 not even the headers do. */
export type Fault =
  | { kind: 'status'; status: number; message?: string; headers?: Record<string, string> }
  | { kind: 'reset' | 'half-event' | 'error-event'; afterEvents?: number }
  /** Goes silent until the promise settles or, with none, until the client leaves. */
  | { kind: 'stall'; afterEvents?: number; until?: Promise<unknown> }
  | { kind: 'gzip' };

export interface Reply {
  /** Tokens of signed thinking to put first. */
  thinking?: number;
  text?: string;
  calls?: ToolCall[];
  /** Blocks of any kind, put before `text` and `calls`. The mock signs the thinking among them. */
  blocks?: Block[];
  stopReason?: string;
  fault?: Fault;
}

/** Stands in for the model. It is asked only about requests that the API would accept. */
export type ScriptedModel = (request: MockRequest) => Reply | Promise<Reply>;
