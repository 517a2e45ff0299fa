// Reads the files that an `apply_patch` call changes, and how.
import type { FileChange, Replacement } from '../../../core/history/action.ts';

const FILE_HEADING = /^\*\*\* (Add|Update|Delete) File: (.+)$/;
const MOVE = '*** Move to: ';

/** Empty for text that is no patch. */
export function changesIn(patch: string): FileChange[] {
  const sections: { verb: string; path: string; lines: string[] }[] = [];
  for (const line of patch.trimEnd().split(/\r?\n/)) {
    const [, verb, path] = FILE_HEADING.exec(line) ?? [];
    if (verb && path) sections.push({ verb, path: path.trim(), lines: [] });
    else if (!line.startsWith('*** End ')) sections.at(-1)?.lines.push(line);
  }
  return sections.flatMap(({ verb, path, lines }): FileChange[] => {
    if (verb === 'Add') return [{ path, text: lines.map((line) => `${line.slice(1)}\n`).join('') }];
    if (lines[0]?.startsWith(MOVE)) return [{ path }, { path: lines[0].slice(MOVE.length).trim() }];
    return [verb === 'Delete' ? { path } : { path, replacements: replacementsIn(lines) }];
  });
}

/** Undefined where a hunk quotes no line, and so does not say where it goes. */
function replacementsIn(lines: readonly string[]): Replacement[] | undefined {
  const hunks: Replacement[] = [];
  for (const line of lines) {
    if (line.startsWith('@@') || hunks.length === 0) hunks.push({ from: '', to: '', everywhere: false });
    const hunk = hunks.at(-1);
    if (!hunk || line.startsWith('@@')) continue;
    if (!line.startsWith('+')) hunk.from += `${line.slice(1)}\n`;
    if (!line.startsWith('-')) hunk.to += `${line.slice(1)}\n`;
  }
  const replacements = hunks.filter(({ from, to }) => from !== to);
  return replacements.every(({ from }) => from !== '') ? replacements : undefined;
}
