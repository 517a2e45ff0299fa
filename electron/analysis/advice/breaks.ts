// Names each break of the cache: when it was, what had changed, and what it cost.
import type { BreakGroup } from '../../../shared/api/advice.ts';
import { BREAK_CAUSES } from '../../../shared/cache-breaks.ts';
import { formatCount, formatModel, formatTokens } from '../../../shared/format.ts';
import { promptTokens } from '../../../shared/usage.ts';
import type { CostModel } from '../../core/cost/cost-model.ts';
import { sum } from '../../core/predictor/statistics.ts';
import { blameAmong, type Change } from '../../core/use/changes.ts';
import { costOfPart } from '../../core/use/pricing.ts';
import { isBreak, missedBy } from '../../core/use/rewrites.ts';
import { effortAt } from '../../core/use/traits.ts';
import { isMain, turnsOf, type UsedCall, type UsedConversation } from '../../core/use/use.ts';
import { type PortionOf } from './portions.ts';

const MOST_NAMES = 3;

export function findBreaks(
  conversations: readonly UsedConversation[],
  costs: CostModel,
  portion: PortionOf,
): BreakGroup[] {
  const found = conversations.flatMap((conversation) => {
    const { sessionId, project, calls } = conversation;
    const turns = turnsOf(conversation).filter(({ usage }) => promptTokens(usage) > 0);
    const place = {
      sessionId,
      project,
      inSubagent: !isMain(conversation),
      inLedger: calls.some((call) => call.currency),
    };
    return turns.flatMap((call, index) => {
      if (!isBreak(call)) return [];
      const { cause, names } = blameAmong(changesBefore(call, turns[index - 1], conversation));
      const detail = cause === 'unknown' ? describeRemains(call) : describeNames(names);
      const missed = missedBy(call);
      const size = { tokens: promptTokens(missed), ...portion(costOfPart(call, missed, costs)) };
      return [{ cause, broken: { at: call.at, ...place, detail, ...size } }];
    });
  });
  const groups = [...Map.groupBy(found, ({ cause }) => cause)].map(([cause, own]) => {
    const breaks = own.map(({ broken }) => broken).sort((a, b) => b.at - a.at);
    return { cause, ...BREAK_CAUSES[cause], ...portion(sum(breaks.map(({ cost }) => cost))), breaks };
  });
  // One on a model with no price costs nothing here, and is named all the same.
  return groups.sort((a, b) => b.cost - a.cost);
}

/** `previous` is missing for a fork's first call, whose earlier ones count in the session that made them. */
function changesBefore(
  call: UsedCall,
  previous: UsedCall | undefined,
  conversation: UsedConversation,
): Omit<Change, 'at'>[] {
  const since = previous?.at ?? call.at - 1;
  const changes: Omit<Change, 'at'>[] = conversation.changes.filter(({ at }) => at > since && at <= call.at);
  const [effortWas, effortIs] = [effortAt(conversation, since), effortAt(conversation, call.at)];
  if (effortWas !== effortIs)
    changes.push({ cause: 'effort', name: `${effortWas ?? 'none'} to ${effortIs ?? 'none'}` });
  if (previous && previous.priceFactor !== call.priceFactor) changes.push({ cause: 'speed', name: '' });
  const from = previous ? `${formatModel(previous.model)} ` : '';
  if (call.rewrite?.cause === 'model') changes.push({ cause: 'model', name: `${from}to ${formatModel(call.model)}` });
  return changes;
}

function describeNames(names: readonly string[]): string | null {
  const more = names.length > MOST_NAMES ? ` and ${formatCount(names.length - MOST_NAMES)} more` : '';
  return names.slice(0, MOST_NAMES).join(', ') + more || null;
}

/** How far into the prompt the cache held is the one clue that is left. */
function describeRemains({ usage: { cacheRead } }: UsedCall): string {
  return cacheRead > 0 ? `the first ${formatTokens(cacheRead)} tokens held` : 'none of it held';
}
