// Advice against changing model in mid-session, which writes the whole history to the cache again.
import { formatCount } from '../../../../shared/format.ts';
import { promptTokens } from '../../../../shared/usage.ts';
import { baseModelId } from '../../../core/cost/prices.ts';
import { isEnough } from '../../../core/use/enough.ts';
import { costOfCalls, splitPrompt } from '../../../core/use/pricing.ts';
import { isMain, turnsOf, type UsedCall, type UsedConversation } from '../../../core/use/use.ts';
import type { CallChange } from '../../interfaces/adviser.ts';
import { movedToModel } from './outcome.ts';
import { switchesModel } from './routing.ts';
import type { Rule } from './rule.ts';

const isSwitch = ({ rewrite }: UsedCall): boolean => rewrite?.cause === 'model';

/** All its turns on the model with which it ended, and so with no switch to miss the cache. */
function onLastModel(conversation: UsedConversation): CallChange {
  const last = baseModelId(turnsOf(conversation).at(-1)?.model ?? '');
  return (call, recorded) => {
    if (call.kind !== 'turn') return call;
    const moved = baseModelId(recorded.model) === last ? call : movedToModel(call, conversation, last);
    if (!isSwitch(recorded)) return moved;
    const cached = ((recorded.rewrite?.sentBefore ?? 0) / promptTokens(recorded.usage)) * promptTokens(moved.usage);
    return { ...moved, usage: { ...splitPrompt(moved.usage, cached)[1], cacheRead: cached } };
  };
}

export const modelSwitches: Rule = ({ recent, setups, costs }) => {
  const changes = new Map<UsedConversation, CallChange>();
  for (const conversation of recent) {
    const { calls, project } = conversation;
    if (!isMain(conversation) || !calls.some(isSwitch) || switchesModel(setups(project))) continue;
    const change = onLastModel(conversation);
    const changed = calls.map((call) => change(call, call, conversation));
    // A long start on a cheaper model can be worth its switch.
    if (costOfCalls(changed, costs) < costOfCalls(calls, costs)) changes.set(conversation, change);
  }
  if (!isEnough([...changes.keys()])) return undefined;
  const switches = [...changes.keys()].flatMap(({ calls }) => calls.filter(isSwitch));
  return {
    title: 'Choose the model before a session starts',
    assumes: 'those sessions could have run throughout on the model with which they ended',
    evidence: [`${formatCount(switches.length, 'change')} of model wrote a cached history again.`],
    givesUp: 'Changing your mind in mid-session.',
    remedy: {
      kind: 'by-hand',
      steps: 'Change model at the start, after /clear, or after a pause in which the cache has expired anyway.',
      change: (call, recorded, conversation) => changes.get(conversation)?.(call, recorded, conversation) ?? call,
    },
  };
};
