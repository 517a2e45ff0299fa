import { readFileSync, statSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import type { FileState } from '../core/projection/file-state.ts';

const LARGEST_BYTES = 2 * 1024 * 1024;

/** Only the answer leaves here: no text from the disk is ever sent. What cannot be read counts as unchanged. */
export function changedOnDisk(path: string, state: FileState): boolean {
  if (!isAbsolute(path)) return false;
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return true;
    if (!stats.isFile() || stats.size > LARGEST_BYTES) return false;
    const lines = readFileSync(path, 'utf8')
      .replace(/^\uFEFF/, '')
      .split('\n');
    const differs = state.runs.some((run) =>
      run.lines.some(({ text }, index) => lines[run.first - 1 + index]?.trimEnd() !== text.trimEnd()),
    );
    const last = state.runs.at(-1);
    const grew = state.sawEnd && last !== undefined && lines.slice(last.first - 1 + last.lines.length).join('') !== '';
    return differs || grew;
  } catch {
    return false;
  }
}
