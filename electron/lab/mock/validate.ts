import { z } from 'zod';
import { traitsOf } from './models.ts';
import type { Prompt } from './prompt.ts';
import { readPrompt } from './prompt.ts';
import type { RequestBody } from './request.ts';
import { RULES } from './rules.ts';

const blockSchema = z.looseObject({ type: z.string(), text: z.string().optional() });
const contentSchema = z.union([z.string(), z.array(blockSchema)]);
const bodySchema = z.looseObject({
  model: z.string().min(1),
  system: contentSchema.optional(),
  tools: z.array(z.looseObject({ name: z.string() })).optional(),
  messages: z.array(z.looseObject({ role: z.enum(['user', 'assistant', 'system']), content: contentSchema })).min(1),
});

export type Verdict = { refusal: string } | { refusal: undefined; body: RequestBody; prompt: Prompt };

/** `window` overrides the model's own, in tokens. */
export function judge(json: unknown, window?: number): Verdict {
  const issue = bodySchema.safeParse(json).error?.issues[0];
  if (issue) return { refusal: `${issue.path.join('.') || 'body'}: ${issue.message}` };

  const body = json as RequestBody;
  const prompt = readPrompt(body);
  for (const rule of RULES) {
    const [refusal] = rule(body, prompt);
    if (refusal) return { refusal };
  }
  const maximum = window ?? traitsOf(body.model).window;
  if (prompt.tokens > maximum) return { refusal: `prompt is too long: ${prompt.tokens} tokens > ${maximum} maximum` };
  return { refusal: undefined, body, prompt };
}

/** The message of the 400 that the API would give this parsed body, or undefined if it would accept it. */
export function refusalOf(json: unknown, window?: number): string | undefined {
  return judge(json, window).refusal;
}
