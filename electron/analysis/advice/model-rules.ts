// Advice on which model does the work, and how hard it thinks.
import { formatCount, formatModel, formatPercent, formatTokens } from '../../../shared/format.ts';
import { promptTokens } from '../../../shared/usage.ts';
import { defaultEffort, EFFORTS, levers } from '../../clients/claude/settings/levers.ts';
import type { CostModel } from '../../core/cost/cost-model.ts';
import { baseModelId, LISTED_MODELS } from '../../core/cost/prices.ts';
import { CURRENT_MODELS, type Family, familyOf } from '../../core/predictor/models.ts';
import { mean, sum } from '../../core/predictor/statistics.ts';
import { costOfAll, costOfCalls, splitPrompt } from '../../core/use/pricing.ts';
import { onModel } from './on-model.ts';
import { isEnough, listed, type Rule } from './rule.ts';
import { isMain, sessionsIn, turnsOf, type UsedCall, type UsedConversation } from '../../core/use/use.ts';

/** A habit that none of these sessions shows has been given up. */
const LATEST_SESSIONS = 5;

function currentOf(family: Family | undefined): string | undefined {
  return CURRENT_MODELS.find((current) => current.family === family)?.model;
}

function modelOf(conversation: UsedConversation): string {
  return baseModelId(turnsOf(conversation).at(-1)?.model ?? '');
}

/** Undefined where moving those calls would save nothing. */
function describeMove(calls: readonly UsedCall[], to: string, costs: CostModel): string | undefined {
  const moved = calls.map((call) => onModel(call, to));
  const [before, after] = [costOfCalls(calls, costs), costOfCalls(moved, costs)];
  if (after <= 0 || after >= before) return undefined;
  const from = listed(calls.map(({ model }) => formatModel(model)));
  return `${formatCount(calls.length, 'call')} on ${from} cost ${costs.describe(before)}, and would cost ${costs.describe(after)} on ${formatModel(to)}.`;
}

function perHundred(label: string, pick: (conversation: UsedConversation) => UsedCall[]): Rule['gauge'] {
  return {
    label,
    read(conversations, costs) {
      const calls = conversations.flatMap(pick);
      if (calls.length === 0) return undefined;
      const cost = costs.describe((100 * costOfCalls(calls, costs)) / calls.length);
      const usual = [...Map.groupBy(calls, ({ model }) => model)].sort(([, a], [, b]) => b.length - a.length)[0];
      return `${cost}, mostly on ${formatModel(usual?.[0] ?? '')}`;
    },
  };
}

export const model: Rule = {
  gauge: perHundred('A hundred calls', turnsOf),
  find({ recent, costs, chosen }) {
    const byModel = [...Map.groupBy(recent.flatMap(turnsOf), (call) => baseModelId(call.model))];
    const moves = new Map(
      byModel
        .filter(([from]) => LISTED_MODELS.has(from))
        .sort(([, a], [, b]) => costOfCalls(b, costs) - costOfCalls(a, costs))
        .flatMap(([from, calls]) => {
          const to = currentOf(familyOf(from));
          const evidence = to && to !== from && describeMove(calls, to, costs);
          return evidence ? [[from, { to, evidence }] as const] : [];
        }),
    );
    const moveOf = (name: string): string | undefined => moves.get(baseModelId(name))?.to;
    const latest = recent.filter(isMain).slice(0, LATEST_SESSIONS).map(modelOf);
    if (!latest.some(moveOf) || !isEnough(recent.filter((each) => moveOf(modelOf(each))))) return undefined;
    // Only the model in use now is replaced: the successor of one used last week may be dearer than today's.
    const wanted = moveOf(chosen.model ?? '') ?? moveOf(latest[0] ?? '');
    const targets = new Set([...moves.values()].map(({ to }) => to));
    return {
      title: `Use ${listed([...targets].map(formatModel))} in place of older models`,
      assumes: 'the current model does the same work in as many calls and as much text',
      evidence: [
        ...[...moves.values()].map(({ evidence }) => evidence),
        'Models before 4.7 count the same text as fewer tokens, which these figures allow for.',
      ],
      givesUp: 'The ways of the model that you know. Prompts tuned to it may need another look.',
      remedy: wanted
        ? [...levers.mainModel(wanted, chosen), ...levers.familyModel(familyOf(wanted) ?? '', wanted, chosen)]
        : 'Your settings name no older model. Look for one in --model, /model and the files of your agents.',
      change: () => (call) => {
        const to = call.kind === 'turn' && moveOf(call.model);
        return to ? onModel(call, to) : call;
      },
    };
  },
};

/** A subagent that finds this much more in the cache than its parent began with is a fork, which keeps its model. */
const FORK_FACTOR = 1.2;

export const subagentModel: Rule = {
  gauge: perHundred("A hundred of the subagents' calls", (each) => (isMain(each) ? [] : turnsOf(each))),
  find({ recent, costs }) {
    const to = currentOf('sonnet') ?? '';
    const parents = new Map(recent.filter(isMain).map((main) => [main.sessionId, turnsOf(main)]));
    const inherits = (conversation: UsedConversation): boolean => {
      const [[first], parent] = [turnsOf(conversation), parents.get(conversation.sessionId) ?? []];
      if (isMain(conversation) || !first || !parent[0]) return false;
      const isFork = first.usage.cacheRead > FORK_FACTOR * promptTokens(parent[0].usage);
      const isDear = ['opus', 'fable'].includes(familyOf(first.model) ?? '');
      return isDear && !isFork && parent.some((call) => baseModelId(call.model) === baseModelId(first.model));
    };
    const inheriting = recent.filter(inherits);
    const evidence = describeMove(inheriting.flatMap(turnsOf), to, costs);
    if (!evidence || !isEnough(inheriting, { sessions: 2, calls: 20 })) return undefined;
    const share = formatPercent(costOfAll(inheriting, costs) / costOfAll(recent, costs));
    const moved = new Set(inheriting);
    return {
      title: `Run subagents on ${formatModel(to)}`,
      assumes: `${formatModel(to)} does the subagents' work as well, in as many calls`,
      evidence: [
        `${formatCount(inheriting.length, 'subagent')} in ${formatCount(sessionsIn(inheriting), 'session')} ran on the main model, and took ${share} of your use.`,
        evidence,
      ],
      givesUp: 'Some depth in delegated research and review. An agent that names its own model keeps it.',
      remedy: [levers.subagentModel(to)],
      change: (conversation) => (moved.has(conversation) ? (call) => onModel(call, to) : undefined),
    };
  },
};

/** A title is asked for with little more than the prompt. The safety check, which must keep its model, is far larger. */
const LARGEST_TITLE_TOKENS = 3000;

function smallSideCalls({ calls }: UsedConversation): UsedCall[] {
  return calls.filter(({ kind, usage }) => kind === 'side' && promptTokens(usage) < LARGEST_TITLE_TOKENS);
}

export const titleModel: Rule = {
  gauge: perHundred('A hundred small side calls', smallSideCalls),
  find({ recent, costs }) {
    const to = currentOf('haiku') ?? '';
    const asking = recent
      .map((each) => ({
        ...each,
        calls: smallSideCalls(each).filter((call) => baseModelId(call.model) === modelOf(each)),
      }))
      .filter((each) => each.calls.some((call) => familyOf(call.model) !== 'haiku'));
    const titles = new Set(asking.flatMap(({ calls }) => calls));
    const evidence = describeMove([...titles], to, costs);
    if (!evidence || !isEnough(asking, { sessions: 5, calls: 5 })) return undefined;
    return {
      title: `Let ${formatModel(to)} write the titles`,
      assumes: `${formatModel(to)} names a session as well`,
      evidence: ['Behind a proxy, Claude Code can ask the main model for titles and other small jobs.', evidence],
      givesUp: 'Titles may be plainer.',
      remedy: [levers.smallModel(to)],
      change: () => (call, recorded) => (titles.has(recorded) ? onModel(call, to) : call),
    };
  },
};

/** A guess, and said to be one: no replay shows how long a model would have thought. */
const THINKING_KEPT_PER_STEP = 2 / 3;

function stepsAboveDefault(conversation: UsedConversation): number {
  return EFFORTS.indexOf(conversation.effort ?? '') - EFFORTS.indexOf(defaultEffort(modelOf(conversation)));
}

export const effort: Rule = {
  gauge: {
    label: "A call's output",
    read(conversations) {
      const outputs = conversations.flatMap(turnsOf).map(({ usage }) => usage.output);
      return outputs.length > 0 ? `${formatTokens(mean(outputs))} tokens` : undefined;
    },
  },
  find({ recent, chosen }) {
    const isRaised = (each: UsedConversation): boolean => stepsAboveDefault(each) > 0 && each.thinkingShare !== null;
    const raised = recent.filter(isRaised);
    const models = new Set(recent.filter(isMain).slice(0, LATEST_SESSIONS).filter(isRaised).map(modelOf));
    if (models.size === 0 || !isEnough(raised)) return undefined;
    const outputOf = (each: UsedConversation): number => sum(each.calls.map(({ usage }) => usage.output));
    const thinking = sum(raised.map((each) => outputOf(each) * (each.thinkingShare ?? 0))) / sum(raised.map(outputOf));
    return {
      title: 'Go back to the default effort',
      assumes: 'the default effort does the job as well, and each step down takes a third off the thinking',
      evidence: [
        `${formatCount(sessionsIn(raised), 'session')} ran at ${listed(raised.flatMap((each) => each.effort ?? []))}, above the model's default. About ${formatPercent(thinking)} of their output was thinking.`,
      ],
      givesUp: 'Some success on the hardest tasks. /effort raises it again when you meet one.',
      remedy: levers.effort([...models], chosen),
      change(conversation) {
        if (!isRaised(conversation)) return undefined;
        const spared =
          (conversation.thinkingShare ?? 0) * (1 - THINKING_KEPT_PER_STEP ** stepsAboveDefault(conversation));
        return (call) => ({ ...call, usage: { ...call.usage, output: call.usage.output * (1 - spared) } });
      },
    };
  },
};

export const modelSwitches: Rule = {
  find({ recent, costs }) {
    const switching = recent
      .map((each) => ({ ...each, switches: each.calls.filter(({ rewrite }) => rewrite?.cause === 'model') }))
      .filter(({ switches }) => switches.length > 0);
    if (!isEnough(switching)) return undefined;
    const switches = switching.flatMap((each) => each.switches);
    const cost = costOfCalls(switches, costs);
    return {
      title: 'Choose the model before a session starts',
      assumes: 'those sessions could have begun on the model that they changed to',
      evidence: [
        `${formatCount(switches.length, 'change')} of model wrote a cached history again. Those calls cost ${costs.describe(cost)}.`,
      ],
      givesUp: 'Changing your mind in mid-session.',
      remedy: 'Change model at the start, after /clear, or after a pause in which the cache has expired anyway.',
      change: () => (call, recorded) => {
        const { rewrite } = recorded;
        if (rewrite?.cause !== 'model') return call;
        const cached = (rewrite.sentBefore / promptTokens(recorded.usage)) * promptTokens(call.usage);
        return { ...call, usage: { ...splitPrompt(call.usage, cached)[1], cacheRead: cached } };
      },
    };
  },
};
