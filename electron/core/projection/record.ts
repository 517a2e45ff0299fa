// The record: what the agent did in the calls that are folded, and how each ended.
import type { ToolCall } from '../history/history.ts';
import { isLookup, isRepeatable } from '../history/action.ts';
import { resultOf, QUOTED_CHARACTERS, type SavedFile, savedFileOf, savedMediaOf } from '../history/result.ts';
import { verdictOf } from './verdict.ts';

export interface RecordLine {
  text: string;
  /** The file that the line is about. */
  path?: string;
  /** What a finished task's summary takes from it: a file that was changed, or a command that changed something. */
  change?: 'file' | 'command';
}

export type PathOf = (name: string) => string;

/** A call that only looked, or a brief, is named by its description once it is longer than this. */
const NAMED_CHARACTERS = 240;

/** How a call ended, and the file to save where that cannot be had again. */
export function endingOf(call: ToolCall, pathOf: PathOf): { text: string; saved: SavedFile[] } {
  const { action, output, failed } = resultOf(call);
  const status = failed ? 'failed: ' : '';
  if ('path' in action) {
    if (failed)
      return {
        text:
          status + (call.dialect.errorIn(output).split('\n', 1)[0] ?? '').slice(0, QUOTED_CHARACTERS).toWellFormed(),
        saved: [],
      };
    return { text: call.dialect.isUnchangedStub(output) ? 'unchanged' : '', saved: [] };
  }
  const images = call.result ? savedMediaOf(call.result) : [];
  const pictured = images.map(({ name }) => ` (an image, saved in ${pathOf(name)} )`).join('');
  if (output.length <= QUOTED_CHARACTERS)
    return { text: status + ((output + pictured).trim() || 'no output'), saved: images };
  const lines = output.trimEnd().split('\n').length;
  const size = lines === 1 ? `${output.length} characters` : `${lines} lines`;
  const conclusive = failed || (action.kind === 'command' && action.effect !== 'look' && !action.printsFiles);
  // The client's word on its shell comes last, and is no part of how the command ended.
  const printed = call.dialect.shellResetIn(output) ? output.slice(0, output.lastIndexOf('\n')) : output;
  const verdict = conclusive && verdictOf(printed, failed);
  const summary = verdict ? `${status}${size}, ${verdict.isOnlyLast ? 'the last' : 'with'}: ${verdict.line}` : size;
  const canBeHadAgain = isLookup(action) || (action.kind === 'command' && action.effect === 'check');
  if (canBeHadAgain || !call.result) return { text: summary, saved: [] };
  const file = savedFileOf(call.result);
  return { text: `${summary} (saved in ${pathOf(file.name)} )${pictured}`, saved: [file, ...images] };
}

export function recordLineOf(call: ToolCall, pathOf: PathOf): { line: RecordLine; saved: SavedFile[] } {
  const { action, failed } = resultOf(call);
  const { name, input = {} } = call.use.block;
  if (action.kind === 'tasks' && !failed) return { line: { text: 'Updated the task list' }, saved: [] };
  const ending = endingOf(call, pathOf);
  const saved = [...ending.saved];
  // Output is indented, so that none of it can pass for a line of the record.
  const then = ending.text && ` → ${ending.text.trimEnd().replaceAll(/\r\n?|\n/g, '\n    ')}`;
  if ('path' in action) {
    const ranged = action.kind === 'read' && (action.offset !== undefined || action.limit !== undefined);
    const range = ranged ? ` from line ${action.offset || 1}` : '';
    const change = action.kind === 'read' || failed ? undefined : 'file';
    return { line: { text: `${name} ${action.path}${range}${then}`, path: action.path, change }, saved };
  }

  let what = action.kind === 'command' ? `$ ${action.command}` : `${name} ${JSON.stringify(input)}`;
  const described = typeof input.description === 'string' ? input.description : undefined;
  if (what.length > NAMED_CHARACTERS && action.kind === 'subagent') {
    const brief = savedFileOf(call.use);
    saved.push(brief);
    what = `${name}: ${described ?? 'a subtask'} (brief saved in ${pathOf(brief.name)} )`;
  } else if (what.length > NAMED_CHARACTERS && isRepeatable(action) && described) what = `${name}: ${described}`;
  const change =
    action.kind === 'other' || (action.kind === 'command' && !isRepeatable(action)) ? 'command' : undefined;
  return { line: { text: what + then, path: typeof input.path === 'string' ? input.path : undefined, change }, saved };
}

/** Repeated lines are counted, and the folder that most paths share is named once. */
export function recordText(lines: readonly RecordLine[]): string {
  const folder = commonFolder(lines.flatMap(({ path }) => path ?? []));
  const counted: { text: string; count: number }[] = [];
  for (const line of lines) {
    const text = folder && line.path?.startsWith(folder) ? line.text.replace(folder, '') : line.text;
    const last = counted.at(-1);
    if (last?.text === text) last.count++;
    else counted.push({ text, count: 1 });
  }
  const heading = `Record of your folded calls, oldest first.${folder ? ` Relative file paths are under ${folder}` : ''}`;
  return [heading, ...counted.map(({ text, count }) => (count > 1 ? `${text} (${count} times)` : text))].join('\n');
}

const SUMMARY = { files: 12, commands: 4, commandCharacters: 140 };

/** What a finished task changed. The rest of it is in the file at `path`. */
export function summaryText(lines: readonly RecordLine[], path: string): string {
  const files = [...new Set(lines.flatMap((line) => (line.change === 'file' && line.path) || []))];
  const folder = commonFolder(files);
  const names = files
    .slice(0, SUMMARY.files)
    .map((file) => (file.startsWith(folder) ? file.slice(folder.length) : file));
  const more = files.length > names.length ? ` and ${files.length - names.length} more` : '';
  const commands = lines
    .filter(({ change, text }) => change === 'command' && text.length <= SUMMARY.commandCharacters)
    .slice(-SUMMARY.commands);
  return [
    `Earlier work, folded. All your calls and words here are in ${path} .`,
    ...(files.length > 0 ? [`You changed${folder && `, under ${folder}`}: ${names.join(', ')}${more}`] : []),
    ...(commands.length > 0 ? ['Among your commands:', ...commands.map(({ text }) => text)] : []),
  ].join('\n');
}

function commonFolder(paths: readonly string[]): string {
  // A path that was relative already would be misread as lying under the folder.
  if (paths.some((path) => !path.startsWith('/'))) return '';
  const counts = new Map<string, number>();
  for (const path of paths) {
    for (let end = path.indexOf('/', 1); end > 0 && end < 300; end = path.indexOf('/', end + 1)) {
      const folder = path.slice(0, end + 1);
      counts.set(folder, (counts.get(folder) ?? 0) + 1);
    }
  }
  let best = { folder: '', saved: 40 };
  for (const [folder, count] of counts) {
    const saved = (count - 1) * folder.length;
    if (saved > best.saved) best = { folder, saved };
  }
  return best.folder;
}
