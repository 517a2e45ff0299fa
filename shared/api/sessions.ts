import { nextCallSchema } from '../quote.ts';
import { STRATEGIES } from '../strategies.ts';
import { z } from 'zod';
import { callCostsSchema, callRecordSchema, decisionSchema, MAIN_CONVERSATION } from '../calls.ts';
import { clientIdSchema } from '../clients.ts';
import { inspectionSchema, itemTextSchema } from '../inspection.ts';
import { WAYS_IN } from '../ways-in.ts';
import { choiceSchema, inForceSchema } from '../settings.ts';
import { route } from './route.ts';
import { totalsSchema } from './totals.ts';

export const sessionSchema = totalsSchema.extend({
  id: z.string(),
  client: clientIdSchema,
  /** The id of the account that its latest call belongs to. */
  account: z.string(),
  /** The folder that the session started in. */
  project: z.string().nullable(),
  firstPrompt: z.string().nullable(),
  /** Of the main thread's latest call, as are the context sizes, `restoreUsd` and `decision`. */
  model: z.string(),
  login: callRecordSchema.shape.login,
  via: z.enum(WAYS_IN),
  /** Why its latest call failed, if it did. */
  failure: z.string().nullable(),
  startedAt: z.number(),
  lastAt: z.number(),
  /** It made a call within the last hour. */
  live: z.boolean(),
  /** The projected bar. */
  contextTokens: z.number(),
  /** The baseline bar. */
  baselineContextTokens: z.number(),
  /** What resending the full history would add to the next call, at list prices. 0 where nothing is projected, null where the model is unpriced. */
  restoreUsd: z.number().nullable(),
  /** Null where nothing is known of it, as just after a compaction. */
  nextCall: nextCallSchema.nullable(),
  /** The history that the client holds, and would send if it went direct now. */
  heldTokens: z.number(),
  /** The most that the API takes for its model, where that is known. */
  windowTokens: z.number().nullable(),
  /** The baseline differs from that, because a direct client would have compacted sooner. */
  baselineCompacted: z.boolean(),
  decision: decisionSchema.nullable(),
  /** What the next call will run under, and why. */
  inForce: inForceSchema,
  choice: choiceSchema,
  /** What would hold with no choice of its own, and no pause. */
  inherited: inForceSchema,
  /** The strategy that moving its projection switch would bring. */
  switchesTo: z.enum(STRATEGIES),
});
export type Session = z.infer<typeof sessionSchema>;

const callSchema = callRecordSchema
  .omit({ sessionId: true, project: true, firstPrompt: true, agentType: true, estimates: true, quote: true })
  .extend({
    /** Rises in the order of recording. */
    id: z.number(),
    /** Null where the model is unpriced. */
    costs: callCostsSchema.nullable(),
  });
export type Call = z.infer<typeof callSchema>;

const conversationSchema = totalsSchema.extend({
  /** `main`, or a subagent's id. */
  id: z.string(),
  agentType: z.string().nullable(),
  firstPrompt: z.string().nullable(),
  model: z.string(),
  startedAt: z.number(),
  lastAt: z.number(),
});
export type Conversation = z.infer<typeof conversationSchema>;

const sessionDetailSchema = z.object({
  session: sessionSchema,
  /** The main thread first, then its subagents in the order they started. */
  conversations: z.array(conversationSchema),
  pins: z.array(z.string()),
});
export type SessionDetail = z.infer<typeof sessionDetailSchema>;

export const sessionIdSchema = z.string().min(1).max(1000);
export const pathSchema = z.string().min(1).max(4096);
const oneSession = z.strictObject({ sessionId: sessionIdSchema });

export const sessionsApi = {
  /** Most recent first. Each word of `search` is looked for in the first prompt, the project and the id. `total` counts all that match. */
  list: route(
    'sessions.list',
    z.strictObject({
      project: pathSchema.optional(),
      search: z.string().max(1000).optional(),
      limit: z.int().min(1).max(1000).default(50),
      offset: z.int().min(0).default(0),
    }),
    z.object({ sessions: z.array(sessionSchema), total: z.number() }),
  ),
  get: route('sessions.get', oneSession, sessionDetailSchema),
  /** Oldest first, each with its decision. Pass the last id as `after` for the next page, or for what is new. */
  calls: route(
    'sessions.calls',
    oneSession.extend({ after: z.int().min(0).default(0), limit: z.int().min(1).max(2000).default(2000) }),
    z.object({ calls: z.array(callSchema), more: z.boolean() }),
  ),
  /** Null where nothing is known of the conversation's content. */
  inspect: route(
    'sessions.inspect',
    oneSession.extend({ conversationId: sessionIdSchema.default(MAIN_CONVERSATION) }),
    inspectionSchema.nullable(),
  ),
  /** One item of that request. Null once the request is no longer in memory. */
  text: route(
    'sessions.text',
    oneSession.extend({ conversationId: sessionIdSchema, id: z.string().max(2000) }),
    itemTextSchema.nullable(),
  ),
  /** Takes effect on the session's next call. A field left out stays as it is. */
  choose: route('sessions.choose', oneSession.extend(choiceSchema.partial().shape), sessionSchema),
  /** The projection switch. Moving it back returns to the choice from before, the session's own or inherited. */
  switch: route('sessions.switch', oneSession.extend({ on: z.boolean() }), sessionSchema),
  /** Answers with the session's pins. */
  pin: route('sessions.pin', oneSession.extend({ path: pathSchema, pinned: z.boolean() }), z.array(z.string())),
};
