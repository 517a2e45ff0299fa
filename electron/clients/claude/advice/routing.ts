// What Claude Code would send under a given setup: on which model, at what effort, with how much of each item of the
// preamble, and with which calls of its own. Advice chooses its entries by these answers and is priced by them too.
import { baseModelId } from '../../../core/cost/prices.ts';
import { isRecord } from '../../../core/history/wire.ts';
import { asEffort, type Effort, isAbove } from '../../../core/predictor/effort-steps.ts';
import { familyOf } from '../../../core/predictor/models.ts';
import type { Chore, PreambleItem } from '../../../core/use/traits.ts';
import type { Agent } from './agents.ts';
import { currentOf, defaultEffort, effortSent } from './models.ts';
import { type Setup, settingIn } from './setup.ts';

export interface Route {
  model: string;
  /** Null where the model takes none, or it is not known. */
  effort: Effort | null;
}

/** What a call is for. One setting can stand for two main models, as `opusplan` does, and `way` says which. */
export type Job =
  | { kind: 'main'; way: number }
  | { kind: 'subagent'; agentType: string; asked: string | null; parent: string }
  /** Its model was named where no setting reaches, as by `--model`. */
  | { kind: 'named'; model: string; agentType: string | null };

export const WAYS = [0, 1];

/** With no setting, the model depends on the user's plan. */
const DEFAULT_WAYS = ['opus', 'sonnet'];
/** The model for work, then the one for plan mode. */
const TWO_WAYS: ReadonlyMap<string, string[]> = new Map([
  ['opusplan', ['sonnet', 'opus']],
  ['haiku', ['haiku', 'sonnet']],
  ['best', ['opus', 'fable']],
]);

export function routeOf(job: Job, setup: Setup): Route {
  const model = modelOf(job, setup);
  const agent = job.kind === 'main' || job.agentType === null ? undefined : (setup.agents.get(job.agentType) ?? {});
  return { model, effort: effortSent(model, effortAsked(model, agent, setup)) };
}

/** The model that a name in the settings stands for. */
export function resolve(name: string, { variables }: Setup): string {
  const alias = baseModelId(name).toLowerCase();
  const current = currentOf(alias);
  return baseModelId(current ? variables[`ANTHROPIC_DEFAULT_${alias.toUpperCase()}_MODEL`] || current : name);
}

function modelOf(job: Job, setup: Setup): string {
  if (job.kind === 'named') return job.model;
  if (job.kind === 'subagent') return subagentModel(job, setup);
  return resolve((namesChosen(setup) ?? DEFAULT_WAYS)[job.way] ?? '', setup);
}

/** The main model's name for each way. Undefined where the user has chosen none. */
function namesChosen(setup: Setup): string[] | undefined {
  const { ANTHROPIC_MODEL, ANTHROPIC_DEFAULT_MODEL } = setup.variables;
  const chosen = ANTHROPIC_MODEL || settingIn(setup, 'model') || ANTHROPIC_DEFAULT_MODEL;
  if (typeof chosen !== 'string') return undefined;
  return TWO_WAYS.get(baseModelId(chosen).toLowerCase()) ?? [chosen, chosen];
}

/** Whether the client itself changes model within a session, as it does under `opusplan`. */
export function switchesModel(setup: Setup): boolean {
  return new Set(namesChosen(setup)).size > 1;
}

function subagentModel({ agentType, asked, parent }: Job & { kind: 'subagent' }, setup: Setup): string {
  const { CLAUDE_CODE_SUBAGENT_MODEL: usual, CLAUDE_CODE_SUBAGENT_MODEL_FORCE: force } = setup.variables;
  const own = isOn(force) ? undefined : (asked ?? setup.agents.get(agentType)?.model);
  if (agentType === 'fork' || own === 'inherit') return parent;
  if (own === 'capped') return familyOf(parent) === 'fable' ? resolve('opus', setup) : parent;
  // A family's name keeps the parent's very model, where that is of the family.
  if (own !== undefined) return own === familyOf(parent) ? parent : resolve(own, setup);
  return usual && usual !== 'inherit' ? resolve(usual, setup) : parent;
}

function effortAsked(model: string, agent: Agent | undefined, setup: Setup): Effort {
  const { CLAUDE_CODE_EFFORT_LEVEL: all, CLAUDE_CODE_SUBAGENT_EFFORT: subagents } = setup.variables;
  const ofAgent = agent && (asEffort(agent.effort) ?? asEffort(subagents));
  const asked = asEffort(all) ?? ofAgent ?? effortInSettings(model, setup) ?? defaultEffort(model);
  const most = asEffort(settingIn(setup, 'maxEffortLevel'));
  return most && isAbove(asked, most) ? most : asked;
}

function effortInSettings(model: string, setup: Setup): Effort | undefined {
  const alias = familyOf(model);
  const names = alias && resolve(alias, setup) === model ? [model, alias] : [model];
  const asked = setup.levels.flatMap(({ name, settings: { modelSettings, effortLevel } }) => [
    ...names.map((key) => isRecord(modelSettings) && isRecord(modelSettings[key]) && modelSettings[key].effortLevel),
    // The newest models do not take over the effort that a user once chose for the older ones.
    name === 'user' && defaultEffort(model) === 'medium' ? undefined : effortLevel,
  ]);
  // No file can ask for `max`.
  return asked.map(asEffort).find((effort) => effort && effort !== 'max');
}

/** False where the client would take another model in its place, or its provider has other names for models. */
export function mayUse(model: string, setup: Setup): boolean {
  const lists = (key: string): unknown[][] => setup.levels.map(({ settings }) => settings[key]).filter(Array.isArray);
  const names = (entry: unknown): boolean =>
    entry === familyOf(model) || model.startsWith(`claude-${String(entry).replace(/^claude-/, '')}`);
  const providers = ['BEDROCK', 'VERTEX', 'FOUNDRY'].map((name) => setup.variables[`CLAUDE_CODE_USE_${name}`]);
  return (
    !providers.some(isOn) &&
    lists('availableModels').every((list) => list.some(names)) &&
    !lists('deniedModels').flat().some(names)
  );
}

/** How many of an item's characters the preamble carries. */
export function charactersSent({ kind, name, characters }: PreambleItem, setup: Setup): number {
  if (kind === 'skill') {
    const most = settingIn(setup, 'skillListingMaxDescChars');
    return typeof most === 'number' ? Math.min(characters, `- ${name}: \n`.length + most) : characters;
  }
  const rules = kind === 'mcp' ? [`mcp__${name}`, `mcp__${name}__*`] : kind === 'tool' ? [name] : [];
  const denied = setup.levels.flatMap(({ settings: { permissions } }) =>
    isRecord(permissions) ? permissions.deny : [],
  );
  return rules.some((rule) => denied.includes(rule)) ? 0 : characters;
}

/** False where the setup rules it out. */
export function makesChore(kind: Chore['kind'], setup: Setup): boolean {
  const { CLAUDE_CODE_DISABLE_TERMINAL_TITLE: noTitle, CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION: suggests } =
    setup.variables;
  if (kind === 'title') return !isOn(noTitle);
  return suggests ? isOn(suggests) : settingIn(setup, 'promptSuggestionEnabled') !== false;
}

function isOn(variable: string | undefined): boolean {
  return /^(1|true|yes|on)$/i.test(variable ?? '');
}
