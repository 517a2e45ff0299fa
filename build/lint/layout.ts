// The layout rules that dependency-cruiser cannot state. Each takes source files, by path, and gives what is wrong.
import { posix } from 'node:path';

export type Sources = ReadonlyMap<string, string>;

const RELATIVE_IMPORT = /(?:from |import\(?\s*)'(\.\.?\/[^']+)'/g;

const CLIENT_WORDS = [
  /claude[ _-]?code|\bx-(?:claude|api-key|app)\b|\banthropic-[a-z]+|system-reminder/i,
  /\b(?:MultiEdit|Notebook(?:Edit|Read)|Web(?:Fetch|Search)|TodoWrite|Task(?:Output|Create|Update)|ToolSearch)\b/,
  /\b(?:AskUserQuestion|(?:Enter|Exit)PlanMode|exit_plan_mode|SlashCommand)\b/,
  /\bx-(?:codex|openai)-|\bchatgpt-[a-z]+|\b(?:apply_patch|exec_command|write_stdin|update_plan)\b/i,
  // These are ordinary words too, so they count only as a whole string, and not as a node of the shell's parser.
  /(?<!\.type === )['"`](?:Read|Write|Edit|Bash|Grep|Glob|LS|Agent|Task|Skill)['"`]/,
];

export function clientWordsInCore(sources: Sources): string[] {
  const core = [...sources].filter(([file]) => file.startsWith('electron/core/'));
  return core.flatMap(([file, text]) =>
    text.split('\n').flatMap((line, index) => {
      const word = CLIENT_WORDS.map((pattern) => pattern.exec(line)?.[0]).find(Boolean);
      return word ? [`${file}:${index + 1}: ${word} is the client's word, and belongs in clients/`] : [];
    }),
  );
}

/** Among the children of each folder. A subfolder counts with all that it holds, and the loose files count as one. */
export function folderCycles(sources: Sources): string[] {
  const ties = new Map<string, Map<string, string>>();
  for (const [file, text] of sources) {
    for (const [, specifier = ''] of text.matchAll(RELATIVE_IMPORT)) {
      const target = posix.join(posix.dirname(file), specifier);
      const [from, to] = wherePathsPart(file, target);
      if (from !== to) ties.set(from, (ties.get(from) ?? new Map()).set(to, `${file} imports ${target}`));
    }
  }

  const cycles: string[] = [];
  const visited = new Set<string>();
  function visit(folder: string, trail: { folder: string; by: string }[]): void {
    const start = trail.findIndex((step) => step.folder === folder);
    if (start >= 0) cycles.push(['folder cycle:', ...trail.slice(start).map(({ by }) => by)].join('\n  '));
    if (visited.has(folder)) return;
    visited.add(folder);
    for (const [next, by] of ties.get(folder) ?? []) visit(next, [...trail, { folder, by }]);
  }
  for (const folder of ties.keys()) visit(folder, []);
  return cycles;
}

/** The two children of the files' common folder that hold them. Its loose files are its child `.`. */
function wherePathsPart(file: string, target: string): [string, string] {
  const stepsTo = (path: string): string[] => [...posix.dirname(path).split('/'), '.'];
  const [from, to] = [stepsTo(file), stepsTo(target)];
  const depth = from.findIndex((step, index) => step !== to[index]) + 1;
  return [from.slice(0, depth).join('/'), to.slice(0, depth).join('/')];
}
