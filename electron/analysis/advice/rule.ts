// What every kind of advice has to say for itself.
import type { Advice } from '../../../shared/api/advice.ts';
import type { Entry } from '../../edits/format.ts';
import type { Chosen } from '../../clients/claude/settings/levers.ts';
import type { CostModel } from '../../core/cost/cost-model.ts';
import { callsIn, sessionsIn, type UsedCall, type UsedConversation } from '../../core/use/use.ts';

export interface Facts {
  /** Newest first. */
  recent: readonly UsedConversation[];
  /** In all the work that is on record, however old. */
  toolsCalled: ReadonlySet<string>;
  costs: CostModel;
  chosen: Chosen;
}

export interface Finding extends Pick<Advice, 'title' | 'assumes' | 'evidence' | 'givesUp'> {
  /** The settings that make the change, or what the user has to do. */
  remedy: Entry[] | string;
  /**
   * For one conversation, how each call would have gone. `recorded` is the call as it was made, and `call` the same
   * after any other advice, which is how overlapping savings are counted once.
   */
  change(conversation: UsedConversation): ((call: UsedCall, recorded: UsedCall) => UsedCall) | undefined;
}

export interface Rule {
  find(facts: Facts): Finding | undefined;
  /** The figure that the change should move. `conversations` are newest first. */
  gauge?: { label: string; read(conversations: readonly UsedConversation[], costs: CostModel): string | undefined };
}

export const ENOUGH = { sessions: 3, calls: 40 };

export function isEnough(conversations: readonly UsedConversation[], least = ENOUGH): boolean {
  return sessionsIn(conversations) >= least.sessions && callsIn(conversations) >= least.calls;
}

const list = new Intl.ListFormat('en-GB');

export function listed(names: Iterable<string>): string {
  return list.format(new Set(names));
}
