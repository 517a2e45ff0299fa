// Which conversations have used one limit of one account in its current window.
import type { Usage } from '../../shared/usage.ts';
import type { PlanUser } from '../../shared/api/plan.ts';
import type { Meter } from '../../shared/meters.ts';
import { pointsOf } from '../../shared/plan.ts';
import { type Unweighted, weighted } from '../core/cost/plan.ts';
import { planFinder } from './plans.ts';
import type { Db } from './store.ts';

const MOST_LISTED = 12;

const IN_WINDOW = `
  FROM sessions CROSS JOIN calls ON calls.session_id = sessions.id
  JOIN conversations ON conversations.session_id = sessions.id AND conversations.id = conversation_id
  WHERE last_at >= :since AND at >= :since AND currency = 'plan' AND calls.account = :accountId
    AND (:family IS NULL OR instr(calls.model, :family))`;

const USERS = `
  SELECT sessions.id AS sessionId, conversation_id AS conversationId, agent_type AS agentType, project,
    first_prompt AS firstPrompt, conversations.model,
    total(used_written) AS written, total(used_read) AS read, total(used_output) AS output
  ${IN_WINDOW}
  GROUP BY sessions.id, conversation_id`;

export function listPlanUsers(db: Db, accountId: string, meter: Meter, now: number): PlanUser[] {
  const { weights, limits } = planFinder(db)(accountId);
  const limit = limits.find(({ id }) => id === meter.id);
  const users = db
    .prepare<Omit<PlanUser, 'use' | 'points' | 'share'> & Unweighted>(USERS)
    .all({ accountId, family: meter.family, since: windowStart(meter, now) })
    .map(({ written, read, output, ...whose }) => ({ ...whose, use: weighted({ written, read, output }, weights) }))
    .filter(({ use }) => use > 0)
    .sort((a, b) => b.use - a.use);
  const total = users.reduce((sum, { use }) => sum + use, 0);
  return users
    .slice(0, MOST_LISTED)
    .map((user) => ({ ...user, points: limit ? pointsOf(user.use, limit) : null, share: user.use / total }));
}

/** A reset is given in whole seconds, so the call that opened the window can seem to lie just before it. */
function windowStart({ resetsAt, lengthMs }: Meter, now: number): number {
  return (resetsAt ?? now) - lengthMs - 1000;
}

export interface WindowUse {
  sessionId: string;
  conversationId: string;
  agentType: string | null;
  model: string;
  calls: number;
  usage: Usage;
}

const WINDOW_USE = `
  SELECT sessions.id AS sessionId, conversation_id AS conversationId, agent_type AS agentType, calls.model,
    count(*) AS calls, total(input) AS input, total(cache_read) AS cacheRead, total(cache_write_5m) AS cacheWrite5m,
    total(cache_write_1h) AS cacheWrite1h, total(output) AS output
  ${IN_WINDOW}
  GROUP BY sessions.id, conversation_id, calls.model`;

/** The tokens of each conversation, by model. */
export function readWindowUse(db: Db, accountId: string, meter: Meter, now: number): WindowUse[] {
  return db
    .prepare<Omit<WindowUse, 'usage'> & Usage>(WINDOW_USE)
    .all({ accountId, family: meter.family, since: windowStart(meter, now) })
    .map(({ sessionId, conversationId, agentType, model, calls, ...usage }) => {
      return { sessionId, conversationId, agentType, model, calls, usage };
    });
}
