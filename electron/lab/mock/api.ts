import { LISTED } from '../../models/catalog.ts';
import type { IncomingHttpHeaders } from 'node:http';
import type { Usage } from '../../../shared/usage.ts';
import type { Block } from '../../core/history/wire.ts';
import { dollarsFor } from '../../core/cost/prices.ts';
import { createPromptCache } from './cache.ts';
import { contentFor } from './message.ts';
import { tokensIn } from './prompt.ts';
import type { RequestBody } from './request.ts';
import type { Fault, ScriptedModel } from './script.ts';
import { judge } from './validate.ts';

export interface ApiOptions {
  /** By default every request is answered with "Done." */
  model?: ScriptedModel;
  /** The cache's clock, in milliseconds since the epoch. It is given the request's headers. */
  now?: (headers: IncomingHttpHeaders) => number;
  /** The context window in tokens, in place of the model's own. */
  window?: number;
}

export interface Answered {
  status: 200;
  body: RequestBody;
  content: Block[];
  stopReason: string;
  usage: Usage;
  /** At list prices; 0 for a model that has none. */
  costUsd: number;
  fault: Fault | undefined;
}

export interface Failed {
  status: number;
  error: string;
  headers?: Record<string, string>;
}

export type Answer = Answered | Failed;

/** The Messages API with no HTTP: it checks a parsed body, asks the script, and bills. */
export type InProcessApi = (json: unknown, headers?: IncomingHttpHeaders, injected?: Fault) => Promise<Answer>;

const agree: ScriptedModel = () => ({ text: 'Done.' });

export function createInProcessApi(options: ApiOptions = {}): InProcessApi {
  const { model = agree, now = Date.now, window } = options;
  const cache = createPromptCache();

  return async (json, headers = {}, injected) => {
    const at = now(headers);
    if (injected?.kind === 'status') return failure(injected);
    const verdict = judge(json, window);
    if (verdict.refusal !== undefined) return { status: 400, error: verdict.refusal };

    const { body, prompt } = verdict;
    const reply = await model({ body, headers });
    if (reply.fault?.kind === 'status') return failure(reply.fault);
    const content = contentFor(body, reply, prompt);
    const output = content.reduce((sum, block) => sum + tokensIn(block, body.model), 0);
    const usage = { ...cache.bill(body, at, prompt.pieces), output };
    return {
      status: 200,
      body,
      content,
      stopReason: reply.stopReason ?? (content.some((block) => block.type === 'tool_use') ? 'tool_use' : 'end_turn'),
      usage,
      costUsd: dollarsFor(body.model, usage, LISTED) ?? 0,
      fault: injected ?? reply.fault,
    };
  };
}

function failure({ status, message, headers }: Extract<Fault, { kind: 'status' }>): Failed {
  return { status, error: message ?? `The mock API was told to answer ${status}.`, headers };
}
