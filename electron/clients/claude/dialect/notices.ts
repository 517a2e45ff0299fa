// Claude Code's own words among the user's. They come as reminder blocks, as `system` messages, or appended to a tool
// result. A notice that is not recognised here is kept.

import type { Enclosure } from '../../../core/history/dialect.ts';

const OPEN = '<system-reminder>';
const CLOSE = '</system-reminder>';
const TYPED_MID_TURN = 'The user sent a new message while you were working:';

/** Nudges that speak of one moment. The task list that some of them repeat stays in the calls that made it. */
const PASSING = [
  /^The (task tools haven't|TodoWrite tool hasn't) been used recently/,
  /^Here are the existing (tasks|contents of your todo list):/,
  /^Whenever you read a file, you should consider whether it/,
  /^<total_tokens>/,
  /^The user hasn't heard from you in a while/,
];
/** Lines that continue such a notice: a task, or nothing. */
const CONTINUATION = /^(\s*$|#\d+\.? \[|\[?\d+\. \[| {2})/;
/** Older transcripts store a notice unrendered, and `analyze` replays it in that form. */
const PASSING_IN_TRANSCRIPT = /^\{"type":"(task_reminder|todo_reminder)"/;
const WORKING_DIRECTORY = /Primary working directory: ([^\n]{1,1000})/;

export const shortensRepeats = true;

export function isReminder(text: string): boolean {
  return text.startsWith(OPEN) && text.trimEnd().endsWith(CLOSE);
}

export function reminder(text: string): string {
  return `${OPEN}\n${text}\n${CLOSE}`;
}

export function unwrapped(text: string): string {
  return isReminder(text) ? text.trimEnd().slice(OPEN.length, -CLOSE.length).trim() : text;
}

export function holdsTypedText(text: string): boolean {
  return text.includes(TYPED_MID_TURN);
}

/** Notices that tell of something that happened, and set no rule. */
const EVENT =
  /^(Called the Read tool with|Result of calling the Read tool|\[SYSTEM NOTIFICATION|\[Truncated: |Warning: the file |<task-notification>|<new-diagnostics>)/;

export function isStanding(text: string): boolean {
  if (text.startsWith('Base directory for this skill')) return true;
  return (
    isReminder(text) &&
    !holdsTypedText(text) &&
    !EVENT.test(unwrapped(text)) &&
    !isPassing(text) &&
    enclosuresIn(text).length === 0
  );
}

const MENTION = /Called the Read tool with the following input: \{"file_path":("(?:[^"\\\n]|\\["\\]){1,1000}")/g;

export function mentionedFilesIn(notice: string): string[] {
  return [...notice.matchAll(MENTION)].map(([, path = '']) => path.slice(1, -1).replaceAll(/\\(.)/g, '$1'));
}

/** The configuration folder can have any name, as it does for a second account. A project's folder in it starts with a dash. */
export function isMemoryFile(path: string): boolean {
  return /\/(\.claude\/(.*\/)?memory|projects\/-[^/]*\/memory|agent-memory)\/.*\.md$|\/MEMORY\.md$/.test(path);
}

/** True only where every line belongs to a passing notice: several can be joined in one string. */
export function isPassing(notice: string): boolean {
  const text = unwrapped(notice);
  if (PASSING_IN_TRANSCRIPT.test(text)) return !text.includes('\n');
  const starts = (line: string): boolean => PASSING.some((pattern) => pattern.test(line));
  return starts(text) && text.split('\n').every((line) => CONTINUATION.test(line) || starts(line));
}

export function splitResult(text: string): { output: string; notices: string[] } {
  const lineStart = text.startsWith(OPEN) ? 0 : text.indexOf(`\n${OPEN}`);
  if (lineStart < 0 || !text.trimEnd().endsWith(CLOSE)) return { output: text, notices: [] };
  const end = text[lineStart - 1] === '\n' ? lineStart - 1 : lineStart;
  const rest = text.slice(end);
  // What the user typed may itself hold the tags, so it is never divided.
  const notices = holdsTypedText(rest) ? [rest] : rest.split(/(?<=<\/system-reminder>)(?=\n{1,3}<system-reminder>)/);
  return { output: text.slice(0, end), notices };
}

export function workingDirectoryIn(notice: string): string | undefined {
  return WORKING_DIRECTORY.exec(notice)?.[1]
    ?.replace(/ \(was .*/, '')
    .trim();
}

const SHORT_REPORT_CHARACTERS = 400;
const HAND_BACK = /^Another Claude session sent a message:\s*<agent-message [^>\n]*>\s*\[Subagent hand-back\]/;

/** The first group is what the notice encloses: a changed file's lines, or a language server's findings. */
const ENCLOSING = [
  /^Note: [^\n]{1,1000} (?:changed on disk since you last read it|was modified, either by the user or by a linter)[^\n]*\n((?:(?: *\d+(?:[→\t:][^\n]*)?|\.\.\.[^\n]*)(?:\n|$))+)/dgm,
  /^<new-diagnostics>([^]*?)<\/new-diagnostics>/dgm,
  /^\{"type":"edited_text_file","filename":"[^"\n]*","snippet":"([^\n]*)"\}$/dgm,
  /^\{"type":"diagnostics",([^\n]*)\}$/dgm,
];

export function enclosuresIn(text: string): Enclosure[] {
  const report = reportIn(text);
  if (report) return [{ ...report, isReport: true }];
  // The user may have pasted such a notice, and it is then the user's own text.
  if (holdsTypedText(text) || !(isReminder(text) || /^(Note: |<new-diagnostics>)/.test(text))) return [];
  const spans = ENCLOSING.flatMap((pattern) =>
    [...text.matchAll(pattern)].flatMap(({ indices }) => [indices?.[1] ?? [0, 0]]),
  );
  return spans
    .map(([start = 0, end = 0]) => ({ start, end: text[end - 1] === '\n' ? end - 1 : end, isReport: false }))
    .sort((a, b) => a.start - b.start)
    .filter(({ start }, index, all) => start >= (all[index - 1]?.end ?? 0));
}

function reportIn(text: string): { start: number; end: number } | undefined {
  const handBack = HAND_BACK.exec(unwrapped(text))?.[0];
  if (!handBack) return notifiedReportIn(text);
  const [start, end] = [text.indexOf(handBack) + handBack.length, text.indexOf('</agent-message>')];
  return end > start + SHORT_REPORT_CHARACTERS ? { start, end } : undefined;
}

function notifiedReportIn(text: string): { start: number; end: number } | undefined {
  const notification = text.indexOf('<task-notification>');
  const before = unwrapped(text).split('<task-notification>', 1)[0] ?? '';
  const fromClient = ['', TYPED_MID_TURN].includes(before.trim()) || before.startsWith('[SYSTEM NOTIFICATION');
  const start = text.indexOf('<result>', notification);
  const end = text.lastIndexOf('</result>');
  const alone = text.indexOf('</task-notification>') > end;
  return notification >= 0 && fromClient && alone && start >= 0 && end > start + SHORT_REPORT_CHARACTERS
    ? { start: start + '<result>'.length, end }
    : undefined;
}

export function promptIn(text: string): string | undefined {
  const trimmed = text.trim();
  if (trimmed.startsWith('<command-')) {
    const field = (name: string): string => trimmed.split(`<command-${name}>`)[1]?.split(`</command-${name}>`)[0] ?? '';
    // A skill's command opens with its message, and one that the client runs by itself with its name.
    const startsWork = field('args') !== '' || trimmed.startsWith('<command-message>');
    return startsWork ? `${field('name')} ${field('args')}`.trim() : undefined;
  }
  const byClient =
    /^(<(system-reminder|local-command|task-notification|bash-|ide_)|\[Request interrupted|\[SYSTEM NOTIFICATION|Base directory for this skill|Another Claude session sent|This session is being continued from)/;
  return trimmed === '' || byClient.test(trimmed) ? undefined : trimmed;
}
