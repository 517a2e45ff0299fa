// Which conversations have used a plan since some time.
import type { PlanUser } from '../../shared/api/plan.ts';
import { type Unweighted, weighted } from '../core/cost/plan.ts';
import { readPlan } from './plans.ts';
import type { Db } from './store.ts';

const MOST_LISTED = 12;

export function listPlanUsers(db: Db, since: number): PlanUser[] {
  const { weights } = readPlan(db);
  const users = db
    .prepare<Omit<PlanUser, 'use' | 'share'> & Unweighted>(
      `SELECT sessions.id AS sessionId, conversation_id AS conversationId, agent_type AS agentType, project,
         first_prompt AS firstPrompt, conversations.model,
         total(used_written) AS written, total(used_read) AS read, total(used_output) AS output
       FROM sessions CROSS JOIN calls ON calls.session_id = sessions.id
       JOIN conversations ON conversations.session_id = sessions.id AND conversations.id = conversation_id
       WHERE last_at >= :since AND at >= :since AND currency = 'plan' GROUP BY sessions.id, conversation_id`,
    )
    .all({ since })
    .map(({ written, read, output, ...whose }) => ({ ...whose, use: weighted({ written, read, output }, weights) }))
    .filter(({ use }) => use > 0)
    .sort((a, b) => b.use - a.use);
  const total = users.reduce((sum, { use }) => sum + use, 0);
  return users.slice(0, MOST_LISTED).map((user) => ({ ...user, share: user.use / total }));
}
