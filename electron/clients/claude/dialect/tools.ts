// What each tool call means to Plateau.
import { traitsOf } from '../../../core/history/shell.ts';
import { type Block, isRecord } from '../../../core/history/wire.ts';
import { type Action, pathsOf, type Replacement } from '../../../core/history/action.ts';
import type { Reader } from '../../../core/history/dialect.ts';

function each(names: string, action: Action): [string, Action][] {
  return names.split(' ').map((name) => [name, action]);
}

const PLAIN_ACTIONS = new Map([
  ...each('WebSearch TaskList TaskGet ListAgents BashOutput LSP', { kind: 'fetch', address: undefined }),
  ...each('Agent Task TaskOutput', { kind: 'subagent' }),
  ...each('TodoWrite', { kind: 'tasks', isWholeList: true }),
  ...each('TaskCreate TaskUpdate', { kind: 'tasks', isWholeList: false }),
  ...each('AskUserQuestion EnterPlanMode ExitPlanMode exit_plan_mode ToolSearch', {
    kind: 'instruction',
    loadsSkill: false,
  }),
  ...each('Skill SlashCommand', { kind: 'instruction', loadsSkill: true }),
  ...each('Glob LS', { kind: 'search', matchesLines: false }),
  ...each('Grep', { kind: 'search', matchesLines: true }),
]);

/** An MCP tool that fetches one issue, ticket or review. */
const FETCHES_BRIEF = /^mcp__(?=.*(get|read|view|fetch))(?=.*(issue|ticket|pull_?request|merge_?request|review))/i;

export const READ_TOOL: Reader = { tool: 'Read', numbered: true, input: (path) => ({ file_path: path }) };

const READERS: readonly Reader[] = [
  READ_TOOL,
  { tool: 'read_file', numbered: false, input: (path) => ({ path }) },
  { tool: 'Bash', numbered: false, input: (path) => ({ command: `cat '${path.replaceAll("'", `'\\''`)}'` }) },
];

export function readerAmong(toolNames: readonly string[]): Reader | undefined {
  return READERS.find(({ tool }) => toolNames.includes(tool));
}

const actions = new WeakMap<Block, Action>();

export function actionOf(call: Block): Action {
  const action = actions.get(call) ?? interpret(call.name ?? '', call.input ?? {});
  actions.set(call, action);
  return action;
}

function interpret(name: string, input: Record<string, unknown>): Action {
  const path = input.file_path ?? input.path;
  if (typeof path === 'string') {
    if (name === 'Read' || name === 'read_file') {
      const [first, limit] = [countIn(input.offset) || 1, countIn(input.limit)];
      const last = limit === undefined ? undefined : first + limit - 1;
      return { kind: 'read', path, numbered: name === 'Read', first, last };
    }
    if ((name === 'Write' || name === 'write_file') && typeof input.content === 'string') {
      return { kind: 'change', files: [{ path, text: name === 'Write' ? asRead(input.content) : input.content }] };
    }
    if (name === 'Edit' || name === 'MultiEdit') {
      const replacements = (Array.isArray(input.edits) ? input.edits : [input]).map(replacementIn);
      if (replacements.every((replacement) => replacement !== undefined))
        return { kind: 'change', files: [{ path, replacements }] };
    }
  }
  if ((name === 'Bash' || name === 'run_command') && typeof input.command === 'string') {
    const traits = traitsOf(input.command);
    return {
      kind: 'command',
      command: input.command,
      ...traits,
      ...(input.run_in_background ? { effect: 'change', prints: undefined, shows: 'other' } : {}),
    };
  }
  if (name === 'WebFetch') return { kind: 'fetch', address: typeof input.url === 'string' ? input.url : undefined };
  return PLAIN_ACTIONS.get(name) ?? { kind: 'other', fetchesBrief: FETCHES_BRIEF.test(name) };
}

/** Claude Code shows a file, and matches edits in it, with no byte order mark and no carriage returns. */
function asRead(text: string): string {
  return text.replace(/^\uFEFF/, '').replaceAll('\r\n', '\n');
}

function countIn(value: unknown): number | undefined {
  const count = Number(value ?? Number.NaN);
  return Number.isInteger(count) && count >= 0 ? count : undefined;
}

function replacementIn(edit: unknown): Replacement | undefined {
  if (!isRecord(edit) || typeof edit.old_string !== 'string' || typeof edit.new_string !== 'string') return undefined;
  return { from: asRead(edit.old_string), to: asRead(edit.new_string), everywhere: edit.replace_all === true };
}

export function labelOf(call: Block): string {
  const action = actionOf(call);
  const [path] = action.kind === 'command' ? [] : pathsOf(action);
  const subject = path ?? call.input?.command ?? call.input?.pattern ?? call.input?.description;
  return typeof subject === 'string' ? `${call.name} ${shortened(subject, path !== undefined)}` : String(call.name);
}

const LABEL_CHARACTERS = 160;

/** A path is told by its end, and anything else by its start. */
function shortened(subject: string, isPath: boolean): string {
  if (subject.length <= LABEL_CHARACTERS) return subject;
  return (isPath ? `…${subject.slice(-LABEL_CHARACTERS)}` : `${subject.slice(0, LABEL_CHARACTERS)}…`).toWellFormed();
}
