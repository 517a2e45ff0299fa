// What each tool call means to Plateau, whether the model makes it directly or in a script.
import { posix } from 'node:path';
import { type Action, pathsOf } from '../../../core/history/action.ts';
import type { Reader } from '../../../core/history/dialect.ts';
import { traitsOf } from '../../../core/history/shell.ts';
import type { Block } from '../../../core/history/wire.ts';
import { objectIn } from '../../http/values.ts';
import { changesIn } from './patch.ts';
import { type PlainCall, plainCallIn } from './script.ts';

/** The tool that takes a script. */
export const SCRIPT_TOOL = 'exec';

const cat = (path: string): { cmd: string } => ({ cmd: `cat '${path.replaceAll("'", `'\\''`)}'` });

export const READERS = {
  script: {
    tool: SCRIPT_TOOL,
    numbered: false,
    input: (path) => ({ input: `const r = await tools.exec_command(${JSON.stringify(cat(path))});\ntext(r.output);` }),
  },
  direct: { tool: 'exec_command', numbered: false, input: cat },
} as const satisfies Record<string, Reader>;

/** These carry the user's answers, or a goal that stays in force. */
const INSTRUCTS = /request_user_input|request_permissions|(create|update)_goal/;
const SUBAGENT = /(^|\.|__)((spawn|wait|resume)_agent|followup_task|send_message|send_input)$/;
const ONLY_LOOKS = /^(view_image|web(\.|__)run|(list|read)_mcp_resource\w*)$/;
const FETCHES_BRIEF =
  /^mcp__(?=.*(get|read|view|fetch))(?=.*(issue|ticket|pull_?request|merge_?request|review|_pr\b))/i;
/** Codex has no tool for loading a skill or a folder's instructions: it prints the file. */
const INSTRUCTION_FILE = /\b(SKILL|AGENTS)\.md\b/;

interface Meaning {
  action: Action;
  /** The tool that does the work, and what it is asked. */
  tool: string;
  subject: string | undefined;
}

const meanings = new WeakMap<Block, Meaning>();

function meaningOf(block: Block): Meaning {
  const meaning = meanings.get(block) ?? interpret(block.name ?? '', block.input ?? {});
  meanings.set(block, meaning);
  return meaning;
}

export function actionOf(call: Block): Action {
  return meaningOf(call).action;
}

function interpret(name: string, input: Record<string, unknown>): Meaning {
  const text = typeof input.input === 'string' ? input.input : undefined;
  if (name !== SCRIPT_TOOL || text === undefined)
    return meaningOfCall({ tool: name, argument: text ?? input, printsResult: true });
  const call = plainCallIn(text);
  if (call) return meaningOfCall(call);
  const action: Action = INSTRUCTS.test(text)
    ? { kind: 'instruction', loadsSkill: false }
    : { kind: 'other', fetchesBrief: INSTRUCTION_FILE.test(text) && !text.includes('apply_patch') };
  return { action, tool: name, subject: text.trim().replaceAll(/\s+/g, ' ') };
}

function meaningOfCall({ tool, argument, printsResult }: PlainCall): Meaning {
  const { cmd, workdir, path, task_name: task, session_id: session } = objectIn(argument);
  if (tool === 'exec_command' && typeof cmd === 'string') {
    const action = commandOf(cmd, typeof workdir === 'string' ? workdir : '.');
    return { action: printsResult ? action : { ...action, prints: undefined, shows: 'other' }, tool, subject: cmd };
  }
  const files = tool === 'apply_patch' && typeof argument === 'string' ? changesIn(argument) : [];
  if (files.length > 0) {
    const action: Action = { kind: 'change', files };
    return { action, tool, subject: pathsOf(action).join(' ') };
  }
  const subject = [path, task, typeof session === 'number' && `session ${session}`].find(
    (each) => typeof each === 'string',
  );
  return { action: actionOfTool(tool), tool, subject };
}

function commandOf(command: string, folder: string): Action & { kind: 'command' } {
  const traits = traitsOf(command);
  const placed = (path: string): string => (/^[/~]/.test(path) ? path : posix.join(folder, path));
  const readsInstructions = traits.printsFiles && INSTRUCTION_FILE.test(command);
  return {
    kind: 'command',
    command,
    ...traits,
    prints: traits.prints && { ...traits.prints, path: placed(traits.prints.path) },
    fetchesBrief: traits.fetchesBrief || readsInstructions,
  };
}

function actionOfTool(tool: string): Action {
  if (INSTRUCTS.test(tool)) return { kind: 'instruction', loadsSkill: false };
  if (tool === 'update_plan') return { kind: 'tasks', isWholeList: true };
  if (tool.startsWith('mcp__')) return { kind: 'other', fetchesBrief: FETCHES_BRIEF.test(tool) };
  if (SUBAGENT.test(tool)) return { kind: 'subagent' };
  return ONLY_LOOKS.test(tool) ? { kind: 'fetch', address: undefined } : { kind: 'other', fetchesBrief: false };
}

const LABEL_CHARACTERS = 160;

export function labelOf(call: Block): string {
  const { tool, subject } = meaningOf(call);
  if (!subject) return tool;
  return `${tool} ${subject.length > LABEL_CHARACTERS ? `${subject.slice(0, LABEL_CHARACTERS).toWellFormed()}…` : subject}`;
}
