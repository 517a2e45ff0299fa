// Advice on which model does the work.
import { ANTHROPIC_MODELS } from '../../../models/anthropic.ts';
import { formatCount, formatModel, listed } from '../../../../shared/format.ts';
import { baseModelId } from '../../../core/cost/prices.ts';
import { isAbove, SAME_COST } from '../../../core/predictor/effort-steps.ts';
import { familyOf } from '../../../core/predictor/models.ts';
import { isEnough } from '../../../core/use/enough.ts';
import { estimatedCost } from '../../../core/use/estimates.ts';
import { costOfCalls } from '../../../core/use/pricing.ts';
import { isMain } from '../../../core/use/use.ts';
import type { Entry } from '../../../edits/format.ts';
import { currentOf } from './models.ts';
import { type Move, movedCalls, movedToModel, newSessionRoutes, workRatio } from './outcome.ts';
import { mayUse, resolve } from './routing.ts';
import { describeMoves, type Facts, type Rule, setting, variable, workIn } from './rule.ts';
import { settingIn } from './setup.ts';

/** Not the one for Haiku: it also picks the model of the user's prompt hooks, which can be safety gates. */
const MODEL_VARIABLES = [
  'ANTHROPIC_MODEL',
  'ANTHROPIC_DEFAULT_MODEL',
  'ANTHROPIC_DEFAULT_OPUS_MODEL',
  'ANTHROPIC_DEFAULT_SONNET_MODEL',
  'ANTHROPIC_DEFAULT_FABLE_MODEL',
  'CLAUDE_CODE_SUBAGENT_MODEL',
];

/** Undefined for an alias, and for a model that is current or has no listed price. */
function successorOf(name: unknown): string | undefined {
  const model = typeof name === 'string' ? baseModelId(name) : '';
  const current = Object.hasOwn(ANTHROPIC_MODELS, model) ? currentOf(familyOf(model)) : undefined;
  return current === model ? undefined : current;
}

function savedBy(moves: readonly Move[], { costs }: Facts): number {
  const recorded = moves.flatMap(({ stretch }) => stretch.calls);
  return costOfCalls(recorded, costs) - estimatedCost(movedCalls(moves), costs).middle;
}

/** The end of an assumption, where the moves lower the effort too. */
function onEffort(moves: readonly Move[]): string {
  const isLowered = moves.some(({ stretch, to }) => workRatio(stretch.route, to) !== SAME_COST);
  return isLowered ? ', less what the lower effort took off whole tasks in public runs' : '';
}

/** Each older model gives way to its successor in the very place that names it, so an alias such as `opusplan` stays. */
function upgrades(facts: Facts): { entries: Entry[]; moves: Move[] } {
  const { everySetup, after, movesOf, project } = facts;
  const [setup] = everySetup;
  const places = [
    { path: ['model'], name: settingIn(setup, 'model') },
    ...MODEL_VARIABLES.map((name) => ({ path: ['env', name], name: setup.variables[name] })),
  ];
  let best = { entries: [] as Entry[], moves: [] as Move[], saved: 0 };
  for (const { path, name } of places) {
    const successor = successorOf(name);
    if (!successor || !everySetup.every((each) => mayUse(successor, each))) continue;
    const swapped = [...best.entries, setting(path, successor)];
    // An effort that is set for one model does not follow to the next, whose default may be higher.
    const kept = newSessionRoutes(setup, after(swapped)(project)).find(
      ([from, to]) => to.model === successor && from.effort && to.effort && isAbove(to.effort, from.effort),
    )?.[0].effort;
    const entries = kept ? [...swapped, setting(['modelSettings', successor, 'effortLevel'], kept)] : swapped;
    const moves = movesOf(entries);
    const saved = savedBy(moves, facts);
    if (saved > best.saved) best = { entries, moves, saved };
  }
  return best;
}

/** The older models that the newest sessions still use, though no setting in the scope names them. */
function upgradesByHand(facts: Facts): Move[] {
  const { stretches, habits } = facts.history;
  return [...new Set(habits.map(({ model }) => model))].flatMap((model) => {
    const successor = successorOf(model);
    if (!successor || !facts.everySetup.every((each) => mayUse(successor, each))) return [];
    const moves = stretches
      .filter(({ route }) => route.model === model)
      .map((stretch) => ({ stretch, to: { ...stretch.route, model: successor } }));
    return savedBy(moves, facts) > 0 ? moves : [];
  });
}

export const model: Rule = (facts) => {
  const { entries, moves: bySetting } = upgrades(facts);
  const isSetting = isEnough(workIn(bySetting.map(({ stretch }) => stretch)));
  const moves = isSetting ? bySetting : upgradesByHand(facts);
  if (!isEnough(workIn(moves.map(({ stretch }) => stretch)))) return undefined;
  const changed = moves.filter(({ stretch, to }) => stretch.route.model !== to.model);
  const successors = new Map(changed.map(({ stretch, to }) => [stretch.route.model, to.model]));
  return {
    title: `Use ${listed([...successors.values()].map(formatModel))} in place of ${listed([...successors.keys()].map(formatModel))}`,
    assumes: `the newer model does the same work in as many calls and as much text${onEffort(moves)}`,
    evidence: describeMoves(moves),
    givesUp: 'The ways of the model that you know. Prompts tuned to it may need another look.',
    remedy: isSetting
      ? { kind: 'settings', entries }
      : {
          kind: 'by-hand',
          steps:
            "No change to these settings would do it. Update Claude Code, and look for the older model in --model, in your shell's variables and in the project's settings.",
          change(call, _recorded, conversation) {
            const successor = successors.get(baseModelId(call.model));
            return successor ? movedToModel(call, conversation, successor) : call;
          },
        },
  };
};

export const subagentModel: Rule = ({ everySetup, movesOf, history }) => {
  const [setup] = everySetup;
  const sonnet = resolve('sonnet', setup);
  if (!everySetup.every((each) => mayUse(sonnet, each))) return undefined;
  const entries = [variable('CLAUDE_CODE_SUBAGENT_MODEL', sonnet)];
  const moves = movesOf(entries);
  // From an older Sonnet, that is the advice on newer models.
  const fromLarger = moves.filter(({ stretch }) => familyOf(stretch.route.model) !== 'sonnet');
  if (!isEnough(workIn(fromLarger.map(({ stretch }) => stretch)), { sessions: 2, calls: 20 })) return undefined;
  const moved = new Set(moves.map(({ stretch }) => stretch.conversation));
  const all = new Set(history.stretches.map(({ conversation }) => conversation).filter((each) => !isMain(each)));
  return {
    title: `Run general subagents on ${formatModel(sonnet)}`,
    assumes: `${formatModel(sonnet)} does their work as well, in as many calls${onEffort(moves)}`,
    evidence: [
      `It moves ${formatCount(moved.size)} of your ${formatCount(all.size, 'subagent')}. Explore, Plan, forks and any that name a model keep theirs.`,
      ...describeMoves(moves),
    ],
    givesUp:
      'Some depth in delegated work. On long tasks, public runs had Sonnet cost more than Opus for a like score.',
    remedy: { kind: 'settings', entries },
  };
};
