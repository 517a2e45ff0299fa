// The steps by which the scripted model solves a task: it writes the reference solution, a file at a time.
import path from 'node:path/posix';
import type { Task } from '../task.ts';

export type Move =
  { kind: 'run'; command: string } | { kind: 'write'; path: string; content: string } | { kind: 'answer' };

export interface RecipeStep {
  move: Move;
  /** The files that must be in view before the move, with their text at that point. */
  needs: Map<string, string>;
}

/** A long file is written in drafts, each this many lines longer, as a model that iterates would. */
const DRAFT_LINES = 60;
const MOST_SHARED_FILES = 2;

function importsOf(file: string, text: string): string[] {
  return Array.from(text.matchAll(/from '(\.[^']+)'/g), ([, target = '']) => path.join(path.dirname(file), target));
}

function draftsOf(text: string): string[] {
  const lines = text.split('\n');
  const count = Math.ceil(lines.length / DRAFT_LINES);
  return Array.from({ length: count }, (_, draft) => lines.slice(0, (draft + 1) * DRAFT_LINES).join('\n'));
}

function textsOf(files: Task['start']): Map<string, string> {
  return new Map(Array.from(files, ([name, content]) => [name, content.toString()]));
}

/** What an engineer would look at to write a file: the file, its page in the docs, and what it imports or did. */
function neededFor(
  file: string,
  text: string,
  disk: ReadonlyMap<string, string>,
  shared: readonly string[],
): Map<string, string> {
  const page = `docs/${path.parse(file).name}.md`;
  const names = [file, page, ...importsOf(file, text), ...importsOf(file, disk.get(file) ?? ''), ...shared];
  return new Map([...disk].filter(([name]) => names.includes(name)));
}

export function recipeFor(task: Task): RecipeStep[] {
  const disk = textsOf(task.start);
  const unchanged = [...disk.keys()].filter(
    (name) => !task.solution.has(name) && /^(lib\/)?[^/]+\.(js|md)$/.test(name),
  );
  const shared = unchanged.slice(0, MOST_SHARED_FILES);
  const files = [...textsOf(task.solution)].sort((a, b) => importsOf(...a).length - importsOf(...b).length);
  const filesEach = Math.ceil(files.length / task.prompts.length);
  const steps: RecipeStep[] = [];
  const add = (move: Move, needs = new Map<string, string>()): number => steps.push({ move, needs });

  add({ kind: 'run', command: 'find . -type f | sort' });
  for (const [index] of task.prompts.entries()) {
    for (const [file, text] of files.slice(index * filesEach, (index + 1) * filesEach)) {
      for (const content of draftsOf(text)) {
        add({ kind: 'write', path: file, content }, neededFor(file, text, disk, shared));
        disk.set(file, content);
        if (content !== text) add({ kind: 'run', command: `wc -l '${file}'` });
      }
    }
    add({ kind: 'run', command: "find . -name '*.js' | wc -l" });
    add({ kind: 'answer' });
  }
  return steps;
}
