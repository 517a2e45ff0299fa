// What is known of Anthropic's plans before an account's own meters have said anything.
import type { TokenWeights } from '../../../shared/plan.ts';

/** Anthropic publishes no weights. These are the best fit that subscribers have published. */
export const CLAUDE_PLAN_WEIGHTS: Readonly<TokenWeights> = { read: 0.011, write: 1.25, output: 5 };
