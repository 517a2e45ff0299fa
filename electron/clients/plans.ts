import type { ClientId } from '../../shared/clients.ts';
import type { TokenWeights } from '../../shared/plan.ts';
import { CLAUDE_PLAN_WEIGHTS } from './claude/plan.ts';

/** How each client's plans weigh tokens, until an account's own meters say more. */
export const STARTING_WEIGHTS: Readonly<Record<ClientId, TokenWeights>> = { claude: CLAUDE_PLAN_WEIGHTS };
