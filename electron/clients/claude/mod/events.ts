// Checks what the mod sends. A later client may change any shape, and that must end in a refusal.
import { z } from 'zod';
import type { Block, Message } from '../../../core/history/wire.ts';
import { isBlock, isContent } from '../wire/request.ts';
import type { ModEvent } from './plugin/hooks/protocol.ts';

const id = z.string().min(1).max(1000);
const tokens = z.number().min(0);
const role = z.enum(['user', 'assistant']);
const block = z.custom<Block>(isBlock);
const who = z.object({
  sessionId: id,
  agentId: id.optional(),
  cwd: z.string().max(4096),
  version: z.string().max(100),
  transcriptPath: z.string().max(4096),
  runId: id.optional(),
});
const history = z.object({
  from: z.int().min(0),
  sender: id,
  messages: z.array(z.object({ role, content: z.custom<Message['content']>(isContent) })),
});
const usage = z.object({
  context: z.object({ window: tokens }),
  rateLimits: z.array(z.object({ kind: z.string(), percentUsed: z.number(), resetsAt: z.string().optional() })),
  promptCache: z.object({ ttl: z.enum(['5m', '1h']), expiresAt: z.number().optional() }).optional(),
});
const step = z.object({
  model: id,
  input_tokens: tokens,
  output_tokens: tokens,
  cache_read_input_tokens: tokens,
  cache_creation_input_tokens: tokens,
  ephemeral_1h_input_tokens: tokens.optional(),
});

const standpoint = { who, history, usage, compactsAt: tokens.optional(), modFolders: z.string().optional() };
const outcome = z.enum(['made', 'guarded', 'summarised', 'answered-by-other', 'unmatched', 'refused']);

export const eventSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('call'), ...standpoint, step, stopReason: z.string().nullable(), ageMs: z.number() }),
  z.object({ type: z.literal('summary'), ...standpoint, step, trigger: id, ageMs: z.number() }),
  z.object({
    type: z.literal('prepare'),
    ...standpoint,
    model: id,
    occasion: z.enum(['cold', 'broken', 'asked', 'full']),
  }),
  z.object({ type: z.literal('result'), who, use: block, result: block }),
  z.object({ type: z.literal('outcome'), who, outcome }),
  z.object({ type: z.literal('inherit'), who, stubs: z.array(z.string()) }),
  z.object({ type: z.literal('status'), who }),
]) satisfies z.ZodType<ModEvent>;

export type CheckedEvent<Type = ModEvent['type']> = Extract<z.infer<typeof eventSchema>, { type: Type }>;
