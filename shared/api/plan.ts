import { z } from 'zod';
import { planEstimateSchema } from '../plan.ts';
import { namedLimitsSchema } from './named-limits.ts';
import { route } from './route.ts';

/** A main thread or a subagent, with its plan use since a meter last reset. */
const planUserSchema = z.object({
  sessionId: z.string(),
  conversationId: z.string(),
  agentType: z.string().nullable(),
  project: z.string().nullable(),
  firstPrompt: z.string().nullable(),
  model: z.string(),
  use: z.number(),
  /** Null until the limit's size has been learnt. */
  points: z.number().nullable(),
  /** Of all the use that went through Plateau in that window. */
  share: z.number(),
});
export type PlanUser = z.infer<typeof planUserSchema>;

/** An id from the overview's `accounts`. By default the account that was used last. */
const account = z.string().max(100).optional();
const estimateSchema = planEstimateSchema.extend({ account: z.string(), ...namedLimitsSchema.shape });

export const planApi = {
  /** `weights` are the user's own where those are set. */
  estimate: route('plan.estimate', z.strictObject({ account }).optional(), estimateSchema),
  /** The largest first. `meter` is a meter's id. Nothing is using one that has no open window. */
  users: route('plan.users', z.strictObject({ account, meter: z.string().max(100) }), z.array(planUserSchema)),
  /** Forgets what was learnt and set for every account, and starts again from the public estimate. */
  reset: route('plan.reset', z.void(), estimateSchema),
};
