import { quoteSchema } from './quote.ts';
import { z } from 'zod';
import { currencySchema } from './plan.ts';
import { LEVELS, STRATEGIES } from './strategies.ts';
import { usageSchema } from './usage.ts';

/** The conversation id of a session's main thread. A subagent's is its agent id. */
export const MAIN_CONVERSATION = 'main';

export const decisionSchema = z.object({
  /** `cut` makes a checkpoint, `hold` declines to, `restore` resends the full history, `pass` decides nothing. */
  action: z.enum(['cut', 'hold', 'restore', 'pass']),
  /** A short stable code, such as `cold-cache` or `not-worth-it`. */
  reason: z.string(),
  /** One sentence for the user. */
  detail: z.string(),
});
export type Decision = z.infer<typeof decisionSchema>;

/** What one call would have used had it been sent another way. Each way adds a layer to the one before. */
const estimatesSchema = z.object({
  direct: usageSchema,
  compressed: usageSchema,
  /** Compressed, and cached for the lifetime that Plateau chose. */
  cached: usageSchema,
  /** Under `observe`: what `auto` would have used. */
  auto: usageSchema.optional(),
  /** What the next call would add if projection were switched off now. */
  restore: usageSchema.optional(),
});
export type Estimates = z.infer<typeof estimatesSchema>;

/** One ledger row, in tokens. Dollars follow from it and the price list, so a new price can reprice old calls. */
export const callRecordSchema = z.object({
  /** Milliseconds since the epoch, when the request arrived. */
  at: z.number(),
  sessionId: z.string(),
  conversationId: z.string(),
  agentType: z.string().nullable(),
  kind: z.enum(['turn', 'compaction', 'side-question', 'side']),
  /** The working directory, where the request names one. */
  project: z.string().nullable(),
  /** The start of the conversation's first typed prompt. */
  firstPrompt: z.string().nullable(),
  model: z.string(),
  login: z.enum(['api-key', 'subscription']),
  /** What paid for it. A plan's extra usage is at list prices. */
  currency: currencySchema,
  /** The HTTP status, or 0 where no reply came. */
  status: z.number(),
  /**
   * Why the client got no whole message, where the status does not say: the upstream broke it off, the user left, the
   * client gave up on an upstream that sent nothing, something else came, or the error says that the credit is spent.
   */
  ending: z.enum(['cut-short', 'interrupted', 'silent', 'no-message', 'no-credit']).optional(),
  /** Absent for the proxy. */
  via: z.literal('mod').optional(),
  usage: usageSchema,
  /** Server-side work billed beside the message itself: compaction, advisor and fallback iterations. */
  extraUsage: z.array(z.object({ model: z.string(), usage: usageSchema })),
  /** Fast mode and regional inference multiply the list price. */
  priceFactor: z.number(),
  webSearches: z.number().optional(),
  estimates: estimatesSchema,
  /** The prompt's size as sent, and estimates of it going direct and as the client wrote it. */
  contextTokens: z.number(),
  baselineContextTokens: z.number(),
  heldTokens: z.number(),
  /** Going direct, the client would have compacted sooner, which is why the baseline differs from what it holds. */
  baselineCompacted: z.boolean(),
  /** Tokens that compression removed from this call's new blocks, by rule. */
  compressedByRule: z.record(z.string(), z.number()),
  strategy: z.enum(STRATEGIES),
  level: z.enum(LEVELS),
  decision: decisionSchema,
  /** The call carries content that the agent fetched again because Plateau had left it out. */
  refetch: z.boolean(),
  /** Most of a prefix that had been sent before was written to the cache again, with no checkpoint. */
  cacheMiss: z.boolean(),
  /** For the request after this one. Only a conversation's newest is kept. */
  quote: quoteSchema.optional(),
});
export type CallRecord = z.infer<typeof callRecordSchema>;

export const callCostsSchema = z.object({
  costUsd: z.number(),
  /** An estimate of what the client's own request would have cost. */
  baselineUsd: z.number(),
  /** Sums to `costUsd`. Uncached input counts with the writes. */
  split: z.object({ reads: z.number(), writes: z.number(), output: z.number() }),
  /** Sums to `baselineUsd - costUsd`. A loss is negative. */
  savedByLayer: z.object({ compression: z.number(), lifetime: z.number(), projection: z.number() }),
  /** Under `observe`: what `auto` would have saved on this call. */
  wouldSaveUsd: z.number(),
  /** What switching projection off after this call would cost, once. */
  restoreUsd: z.number(),
});
export type CallCosts = z.infer<typeof callCostsSchema>;

export const incidentSchema = z.object({
  at: z.number(),
  kind: z.enum([
    'internal-error',
    'checkpoint-refused',
    'checkpoint-lost',
    'thinking-refused',
    'storage',
    'upstream',
    'limit',
    'mod',
  ]),
  sessionId: z.string().nullable(),
  /** What happened and what the user can do, in plain words. Never a credential or request content. */
  message: z.string(),
});
export type Incident = z.infer<typeof incidentSchema>;
