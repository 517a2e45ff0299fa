// Stands in for a model that knows each task's solution and has no memory. It learns from each request alone which task
// it has, where it stands and what it can see, so it reads again whatever projection has dropped, and gives up if its
// first prompt is gone.
import { actionOf } from '../../../clients/claude/dialect/tools.ts';
import { type Block, blocksOf, type Message, textOf } from '../../../core/history/wire.ts';
import type { Reply, ScriptedModel, ToolCall } from '../../mock/script.ts';
import { answer, together } from '../../mock/steps.ts';
import type { Task } from '../task.ts';
import { type Move, type RecipeStep, recipeFor } from './recipe.ts';
import { pathsOf } from '../../../core/history/action.ts';

interface Dialect {
  read(path: string): ToolCall;
  write(path: string, content: string): ToolCall;
  run(command: string): ToolCall;
}

const LOOP: Dialect = {
  read: (path) => ({ name: 'read_file', input: { path } }),
  write: (path, content) => ({ name: 'write_file', input: { path, content } }),
  run: (command) => ({ name: 'run_command', input: { command } }),
};
const CLAUDE: Dialect = {
  read: (path) => ({ name: 'Read', input: { file_path: path } }),
  write: (path, content) => ({ name: 'Write', input: { file_path: path, content } }),
  run: (command) => ({ name: 'Bash', input: { command } }),
};

const NARRATION = /^Step (\d+): (looking|doing)/;

function blocksFrom(messages: readonly Message[], role: Message['role']): Block[] {
  return messages.filter((message) => message.role === role).flatMap(({ content }) => blocksOf(content));
}

function textsFrom(messages: readonly Message[], role: Message['role']): string[] {
  return blocksFrom(messages, role)
    .filter(({ type }) => type === 'text')
    .map(textOf);
}

/** By its own last words. */
function placeIn(messages: readonly Message[]): { index: number; hasLooked: boolean } {
  const last = textsFrom(messages, 'assistant')
    .map((text) => NARRATION.exec(text))
    .findLast(Boolean);
  const hasLooked = last?.[2] === 'looking';
  return { index: Number(last?.[1] ?? 0) - (hasLooked ? 1 : 0), hasLooked };
}

function isInView(file: string, text: string, messages: readonly Message[]): boolean {
  const results = blocksFrom(messages, 'user');
  const lines = text.split('\n').map((line) => line.trim());
  return blocksFrom(messages, 'assistant').some((block) => {
    const action = block.type === 'tool_use' ? actionOf(block) : undefined;
    if (!action || !pathsOf(action).some((path) => `/${path}`.endsWith(`/${file}`))) return false;
    const source = action.kind === 'change' ? block : results.find((result) => result.tool_use_id === block.id);
    const shown = source ? textOf(source) : '';
    return lines.every((line) => shown.includes(line));
  });
}

function callsFor(move: Move, dialect: Dialect): ToolCall[] {
  if (move.kind === 'answer') return [];
  return [move.kind === 'run' ? dialect.run(move.command) : dialect.write(move.path, move.content)];
}

function nextReply(recipe: readonly RecipeStep[], messages: readonly Message[], dialect: Dialect): Reply {
  const { index, hasLooked } = placeIn(messages);
  const step = recipe[index];
  if (!step) return answer('There is nothing left to do.');
  const narrated = (verb: string, calls: ToolCall[]): Reply => ({
    ...together({ calls }),
    text: `Step ${index + 1}: ${verb}.`,
  });
  const missing = [...step.needs].filter(([file, text]) => !isInView(file, text, messages));
  if (missing.length === 0) return narrated('doing it', callsFor(step.move, dialect));
  // If reading some has pushed others out, only reading all at once can get them into view together.
  return narrated(
    'looking first',
    (hasLooked ? [...step.needs] : missing).map(([file]) => dialect.read(file)),
  );
}

export function scriptedModel(tasks: readonly Task[]): ScriptedModel {
  const recipes = tasks.map((task) => ({ prompt: task.prompts[0] ?? '', recipe: recipeFor(task) }));
  return ({ body: { messages, tools = [] } }) => {
    const typed = textsFrom(messages, 'user');
    const known = recipes.find(({ prompt }) => typed.some((text) => text.includes(prompt)));
    if (!known) return answer('I cannot see what I was asked to do.');
    return nextReply(known.recipe, messages, tools.some(({ name }) => name === 'read_file') ? LOOP : CLAUDE);
  };
}
