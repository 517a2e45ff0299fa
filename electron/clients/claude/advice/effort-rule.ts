// Advice on how hard the model works.
import { formatModel, listed } from '../../../../shared/format.ts';
import { isAbove } from '../../../core/predictor/effort-steps.ts';
import { isEnough } from '../../../core/use/enough.ts';
import type { Entry } from '../../../edits/format.ts';
import { routeUnder } from './history.ts';
import { defaultEffort } from './models.ts';
import { type Move, workRatio } from './outcome.ts';
import type { Route } from './routing.ts';
import { describeMoves, type Facts, type Rule, setting, variable, workIn } from './rule.ts';

const atDefault = ({ model }: Route): Route => ({ model, effort: defaultEffort(model) });

/** Above the model's default, and dearer than it in every published run. */
function isWorthLowering(route: Route): boolean {
  const { model, effort } = route;
  return effort !== null && isAbove(effort, defaultEffort(model)) && workRatio(route, atDefault(route)).high < 1;
}

/** A variable outranks every setting, and /effort too. Emptying it lets each model have an effort of its own again. */
function lowering({ history, everySetup: [setup], after }: Facts): Entry[] {
  const raised = history.stretches.filter(
    ({ hasSetEffort, isGivenUp, route }) => hasSetEffort && !isGivenUp && isWorthLowering(route),
  );
  const emptied = ['CLAUDE_CODE_EFFORT_LEVEL', 'CLAUDE_CODE_SUBAGENT_EFFORT']
    .filter((name) => raised.some(({ route }) => route.effort === setup.variables[name]))
    .map((name) => variable(name, ''));
  const routesUnder = (entries: Entry[]): Route[] => {
    const setups = after(entries);
    return raised.map((stretch) => routeUnder(stretch, setups));
  };
  const left = routesUnder(emptied);
  const models = new Set(left.filter(isWorthLowering).map(({ model }) => model));
  const defaults = [...models].map((model) => setting(['modelSettings', model, 'effortLevel'], defaultEffort(model)));
  // A subagent's own definition outranks the model's setting, which is then no use.
  const helps = (entry: Entry): boolean =>
    routesUnder([...emptied, entry]).some(({ effort }, at) => effort !== left[at]?.effort);
  return [...emptied, ...defaults.filter(helps)];
}

/** The raised efforts that the newest sessions still use, though no setting in the scope asks for them. */
function loweringByHand({ history: { stretches, habits } }: Facts): Move[] {
  const isHabit = (route: Route): boolean =>
    habits.some(({ model, effort }) => model === route.model && effort === route.effort);
  return stretches
    .filter(({ route }) => isHabit(route) && isWorthLowering(route))
    .map((stretch) => ({ stretch, to: atDefault(stretch.route) }));
}

export const effort: Rule = (facts) => {
  const entries = lowering(facts);
  const bySetting = facts.movesOf(entries);
  const isSetting = isEnough(workIn(bySetting.map(({ stretch }) => stretch)));
  const moves = isSetting ? bySetting : loweringByHand(facts);
  if (!isEnough(workIn(moves.map(({ stretch }) => stretch)))) return undefined;
  const work = new Map(
    (isSetting ? [] : moves).flatMap(({ stretch: { calls, route }, to }) => {
      const ratio = workRatio(route, to);
      return calls.filter(({ kind }) => kind === 'turn').map((call) => [call, ratio] as const);
    }),
  );
  return {
    title: `Go back to the default effort on ${listed(moves.map(({ to }) => formatModel(to.model)))}`,
    assumes:
      'your tasks get cheaper as whole tasks did in public benchmark runs, through fewer calls and less thinking',
    evidence: describeMoves(moves),
    givesUp: 'Some success on the hardest tasks. /effort raises it again when you meet one.',
    remedy: isSetting
      ? { kind: 'settings', entries }
      : {
          kind: 'by-hand',
          steps:
            "No change to these settings would do it. Leave out --effort and /effort, and look in your shell's variables and the project's settings.",
          change: (call, recorded) => (work.has(recorded) ? { ...call, work: work.get(recorded) } : call),
        },
  };
};
