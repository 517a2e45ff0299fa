// What is known of OpenAI's plans before an account's own meters have said anything.
import type { TokenWeights } from '../../../shared/plan.ts';

/** From OpenAI's rate card for plan credits, which charges nothing extra for a write to the cache. */
export const CODEX_PLAN_WEIGHTS: Readonly<TokenWeights> = { read: 0.05, write: 1, output: 5 };
