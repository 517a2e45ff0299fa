// The Responses API's request, as far as the mock reads it.
import type { IncomingHttpHeaders } from 'node:http';
import { z } from 'zod';

const partSchema = z.looseObject({ type: z.string(), text: z.string().optional() });
const contentSchema = z.union([z.string(), z.array(partSchema)]);
const itemSchema = z.looseObject({
  type: z.string().default('message'),
  id: z.string().nullish(),
  role: z.enum(['user', 'assistant', 'developer', 'system']).optional(),
  name: z.string().optional(),
  call_id: z.string().nullish(),
  content: contentSchema.nullish(),
  output: contentSchema.optional(),
  input: z.string().optional(),
  encrypted_content: z.string().nullish(),
});

export const bodySchema = z.looseObject({
  model: z.string().min(1),
  input: z.array(itemSchema).min(1),
  tools: z.array(z.looseObject({ name: z.string().optional() })).optional(),
  prompt_cache_key: z.string().optional(),
});

export type Part = z.infer<typeof partSchema>;
export type Item = z.infer<typeof itemSchema>;
export type ResponsesBody = z.infer<typeof bodySchema>;

export interface ResponsesRequest {
  body: ResponsesBody;
  headers: IncomingHttpHeaders;
}

export const isReasoning = ({ type }: Item): boolean => type === 'reasoning';
export const isCall = ({ type }: Item): boolean => type === 'function_call' || type === 'custom_tool_call';
export const isOutput = ({ type }: Item): boolean =>
  type === 'function_call_output' || type === 'custom_tool_call_output';

/** A plan's login names its account. A key does not. */
export const isOnPlan = (headers: IncomingHttpHeaders): boolean => headers['chatgpt-account-id'] !== undefined;

export function partsOf(item: Item): Part[] {
  const content = item.output ?? item.content ?? [];
  return typeof content === 'string' ? [{ type: 'input_text', text: content }] : content;
}

/** The text of a message or of a tool's output. */
export function textIn(item: Item): string {
  return partsOf(item)
    .map(({ text = '' }) => text)
    .join('');
}
