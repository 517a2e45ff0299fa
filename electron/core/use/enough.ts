// How much work it takes to give advice.
import { callsIn, sessionsIn, type UsedConversation } from './use.ts';

export const ENOUGH = { sessions: 3, calls: 40 };

export function isEnough(conversations: readonly UsedConversation[], least = ENOUGH): boolean {
  return sessionsIn(conversations) >= least.sessions && callsIn(conversations) >= least.calls;
}
