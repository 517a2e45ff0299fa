import { z } from 'zod';
import { planEstimateSchema } from '../plan.ts';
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
  /** Of all the use that went through Plateau in that window. */
  share: z.number(),
});
export type PlanUser = z.infer<typeof planUserSchema>;

export const planApi = {
  /** Of the account that was used last. `weights` are the user's own where those are set. */
  estimate: route('plan.estimate', z.void(), planEstimateSchema),
  /** The largest first. */
  users: route('plan.users', z.strictObject({ meter: z.enum(['fiveHour', 'weekly']) }), z.array(planUserSchema)),
  /** Forgets what was learnt and set, and starts again from the public estimate. */
  reset: route('plan.reset', z.void(), planEstimateSchema),
};
