// Prices each finding on the user's recent work, and ranks those that are worth a change.
import { setImmediate as pause } from 'node:timers/promises';
import { ADVICE_IDS, type Advice, type AdviceId } from '../../../shared/api/advice.ts';
import type { Entry } from '../../edits/format.ts';
import { effort, model, modelSwitches, subagentModel, titleModel } from './model-rules.ts';
import { instructions, skillListing, unusedMcp, unusedTools } from './preamble-rules.ts';
import type { Facts, Finding, Rule } from './rule.ts';
import { costOfAll } from '../../core/use/pricing.ts';
import type { UsedConversation } from '../../core/use/use.ts';

export const RULES: Record<AdviceId, Rule> = {
  model,
  'subagent-model': subagentModel,
  effort,
  'title-model': titleModel,
  'unused-tools': unusedTools,
  'unused-mcp': unusedMcp,
  'skill-listing': skillListing,
  instructions,
  'model-switches': modelSwitches,
};

const LEAST_SHARE = 0.005;

export interface Ranked {
  advice: Advice;
  entries: Entry[];
}

/** Advice whose settings are all in force is left out. It pauses between passes, as the service's streams share its thread. */
export async function rank(facts: Facts, isInForce: (entry: Entry) => boolean): Promise<Ranked[]> {
  const { recent, costs } = facts;
  const whole = costOfAll(recent, costs);
  const worthwhile: { id: AdviceId; finding: Finding; saved: number }[] = [];
  for (const id of whole > 0 ? ADVICE_IDS : []) {
    await pause();
    const finding = RULES[id].find(facts);
    if (!finding || (Array.isArray(finding.remedy) && finding.remedy.every(isInForce))) continue;
    const saved = whole - costOfAll(changed(recent, recent, finding), costs);
    if (saved / whole >= LEAST_SHARE) worthwhile.push({ id, finding, saved });
  }

  const ranked: Ranked[] = [];
  let [soFar, cost] = [recent, whole];
  for (const { id, finding, saved } of worthwhile.sort((a, b) => b.saved - a.saved)) {
    await pause();
    const { title, assumes, evidence, givesUp, remedy } = finding;
    soFar = changed(soFar, recent, finding);
    const added = cost - costOfAll(soFar, costs);
    cost -= added;
    const [entries, byHand] = typeof remedy === 'string' ? [[], remedy] : [remedy, null];
    const figures = { savedShare: saved / whole, saved: costs.describe(saved), addedShare: added / whole };
    ranked.push({ entries, advice: { id, title, ...figures, assumes, evidence, givesUp, canApply: !byHand, byHand } });
  }
  return ranked;
}

/** `soFar` is `recorded` with any earlier advice taken, call for call. */
function changed(
  soFar: readonly UsedConversation[],
  recorded: readonly UsedConversation[],
  finding: Finding,
): UsedConversation[] {
  return soFar.map((conversation, at) => {
    const original = recorded[at] ?? conversation;
    const change = finding.change(original);
    if (!change) return conversation;
    return {
      ...conversation,
      calls: conversation.calls.map((call, place) => change(call, original.calls[place] ?? call)),
    };
  });
}
