// How much work, and how much of a saving, it takes to give advice.
import { callsIn, sessionsIn, type UsedConversation } from './use.ts';

export const ENOUGH = { sessions: 3, calls: 40 };

export function isEnough(conversations: readonly UsedConversation[], least = ENOUGH): boolean {
  return sessionsIn(conversations) >= least.sessions && callsIn(conversations) >= least.calls;
}

/** A change that saves a smaller share of the use is not worth making. */
export const LEAST_SHARE = 0.005;
