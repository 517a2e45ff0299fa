import type { IncomingHttpHeaders } from 'node:http';
import { newId } from '../message.ts';
import type { Fault } from '../script.ts';
import { createResponsesCache } from './cache.ts';
import { type Prompt, tokensIn } from './prompt.ts';
import { type Item, isCall, isOnPlan, isReasoning, type ResponsesBody } from './request.ts';
import { judge, type Refusal } from './rules.ts';
import type { ResponsesModel, ResponsesReply } from './script.ts';
import { seal } from './seal.ts';

export interface ResponsesApiOptions {
  /** By default every request is answered with "Done." A compaction is answered without asking it. */
  model?: ResponsesModel;
  /** The cache's clock, in milliseconds since the epoch. It is given the request's headers. */
  now?: (headers: IncomingHttpHeaders) => number;
  /** The context window in tokens. */
  window?: number;
}

/** As the API reports it: the input includes what was read and written, and the output includes the reasoning. */
export interface ResponsesUsage {
  input_tokens: number;
  input_tokens_details: { cached_tokens: number; cache_write_tokens: number };
  output_tokens: number;
  output_tokens_details: { reasoning_tokens: number };
  total_tokens: number;
}

export interface ResponsesAnswer {
  status: 200;
  body: ResponsesBody;
  output: Item[];
  usage: ResponsesUsage;
  /** The ids of the reasoning that the model did not get. */
  dropped: string[];
  fault: Fault | undefined;
}

export interface ResponsesFailure {
  status: number;
  error: Refusal;
  headers?: Record<string, string>;
}

/** The Responses API with no HTTP: it checks a parsed body, asks the script, and bills. */
export type ResponsesApi = (
  json: unknown,
  headers?: IncomingHttpHeaders,
  injected?: Fault,
) => Promise<ResponsesAnswer | ResponsesFailure>;

const SUMMARY_TOKENS = 1500;
const ID_KINDS: Record<string, string> = { message: 'msg', function_call: 'fc', custom_tool_call: 'ctc' };

export function createResponsesApi(options: ResponsesApiOptions = {}): ResponsesApi {
  const { model = (): ResponsesReply => ({ text: 'Done.' }), now = Date.now, window } = options;
  const readFromCache = createResponsesCache();

  return async (json, headers = {}, injected) => {
    const at = now(headers);
    if (injected?.kind === 'status') return failure(injected);
    const verdict = judge(json, isOnPlan(headers), window);
    if (verdict.refusal) return { status: 400, error: verdict.refusal };

    const { body, prompt } = verdict;
    const reply = body.input.at(-1)?.type === 'compaction_trigger' ? summary() : await model({ body, headers });
    if (reply.fault?.kind === 'status') return failure(reply.fault);
    const output = outputFor(reply, prompt);
    const usage = usageOf(prompt.tokens, readFromCache(body, prompt, at), output, isOnPlan(headers));
    return { status: 200, body, output, usage, dropped: prompt.dropped, fault: injected ?? reply.fault };
  };
}

function failure({ status, message, headers }: Extract<Fault, { kind: 'status' }>): ResponsesFailure {
  const error = { code: 'injected', message: message ?? `The mock API was told to answer ${status}.` };
  return { status, error, headers };
}

function summary(): ResponsesReply {
  const id = newId('cmp');
  return { items: [{ type: 'compaction', id, encrypted_content: seal({ id, tokens: SUMMARY_TOKENS }) }] };
}

/** A reply's items, with their ids, and with its reasoning bound to the request that it answers. */
function outputFor({ reasoning, text, items = [] }: ResponsesReply, { prefix }: Prompt): Item[] {
  const phase = items.length > 0 ? 'commentary' : 'final_answer';
  const said: Item[] = text
    ? [{ type: 'message', role: 'assistant', phase, content: [{ type: 'output_text', text }] }]
    : [];
  const id = newId('rs');
  const output = [...said, ...items].map(
    (item): Item => ({
      id: newId(ID_KINDS[item.type] ?? 'item') + (reasoning ? `_${id}` : ''),
      ...(isCall(item) && { call_id: newId('call') }),
      ...item,
    }),
  );
  if (!reasoning) return output;
  const sealed = seal({ id, tokens: reasoning, prefix, next: output[0]?.type });
  return [{ type: 'reasoning', id, summary: [], encrypted_content: sealed }, ...output];
}

/** A plan reports no writes, as it charges no more for them. */
function usageOf(input: number, cached: number, output: readonly Item[], onPlan: boolean): ResponsesUsage {
  const tokensOf = (items: readonly Item[]): number => items.reduce((sum, item) => sum + tokensIn(item), 0);
  return {
    input_tokens: input,
    input_tokens_details: { cached_tokens: cached, cache_write_tokens: onPlan ? 0 : input - cached },
    output_tokens: tokensOf(output),
    output_tokens_details: { reasoning_tokens: tokensOf(output.filter(isReasoning)) },
    total_tokens: input + tokensOf(output),
  };
}
