// The settings with which Claude Code spends less. test/client/advice.test.ts holds each to its effect on the real client.
import type { Environment } from '../locations.ts';
import type { Entry } from '../../../edits/format.ts';

/**
 * The only built-in tools that advice may deny, each with what it is for. A tool that is not named here may be a safety
 * feature, or the agent's way of asking. Tools that share a purpose stay or go together.
 */
export const OPTIONAL_TOOLS: ReadonlyMap<string, string> = new Map([
  ['Workflow', 'scripted workflows of many agents'],
  ['ScheduleWakeup', '/loop with no interval'],
  ['ReportFindings', "code review's list of findings"],
  ['ListAgents', 'listing other agents and sessions'],
  ['SendMessage', 'messages to other agents'],
  ['Monitor', 'watching a background command'],
  ['NotebookEdit', 'editing notebooks'],
  ['CronCreate', 'scheduled prompts'],
  ['CronDelete', 'scheduled prompts'],
  ['CronList', 'scheduled prompts'],
]);

export const EFFORTS: readonly string[] = ['low', 'medium', 'high', 'xhigh', 'max'];

/** What the client sends for a model when nothing is set. */
export function defaultEffort(model: string): string {
  if (model.startsWith('claude-opus-4-7')) return 'xhigh';
  return /^claude-((opus|sonnet|haiku)-5-[5-9]|(fable|mythos)-5-[2-9])/.test(model) ? 'medium' : 'high';
}

/** What the user has chosen now, in the settings and the environment. */
export interface Chosen {
  model: string | undefined;
  variables: Environment;
}

const set = (path: string[], value: unknown): Entry => ({ kind: 'value', path, value });

/** A variable outranks the setting for the same thing, so one that is in use has to change too. */
function alsoVariable({ variables }: Chosen, name: string, value: string): Entry[] {
  return variables[name] ? [set(['env', name], value)] : [];
}

export const levers = {
  denyTool: (name: string): Entry => ({ kind: 'item', path: ['permissions', 'deny'], value: name }),
  denyServer: (name: string): Entry => levers.denyTool(`mcp__${name}`),
  skillDescriptions: (characters: number): Entry => set(['skillListingMaxDescChars'], characters),
  subagentModel: (model: string): Entry => set(['env', 'CLAUDE_CODE_SUBAGENT_MODEL'], model),
  smallModel: (model: string): Entry => set(['env', 'ANTHROPIC_DEFAULT_HAIKU_MODEL'], model),
  mainModel: (model: string, chosen: Chosen): Entry[] => [
    set(['model'], model),
    ...alsoVariable(chosen, 'ANTHROPIC_MODEL', model),
  ],
  /** What a family's name, such as `opus`, stands for, where the user has tied it to one model. */
  familyModel: (family: string, model: string, chosen: Chosen): Entry[] =>
    alsoVariable(chosen, `ANTHROPIC_DEFAULT_${family.toUpperCase()}_MODEL`, model),
  effort: (models: readonly string[], chosen: Chosen): Entry[] => [
    ...models.map((model) => set(['modelSettings', model, 'effortLevel'], defaultEffort(model))),
    ...alsoVariable(chosen, 'CLAUDE_CODE_EFFORT_LEVEL', defaultEffort(models[0] ?? '')),
  ],
};
