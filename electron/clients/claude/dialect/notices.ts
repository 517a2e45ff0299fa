// Claude Code's own words among the user's. They come as reminder blocks, as `system` messages, or appended to a tool
// result. A notice that is not recognised here is kept.

import { parse } from 'jsonc-parser';
import { type Block, isRecord } from '../../../core/history/wire.ts';

const OPEN = '<system-reminder>';
const CLOSE = '</system-reminder>';
const TYPED_MID_TURN = 'The user sent a new message while you were working:';

/** Notices that speak of one moment, or of a file whose state the world shows. The task list is in the world too. */
const PASSING = [
  /^The (task tools haven't|TodoWrite tool hasn't) been used recently/,
  /^Here are the existing (tasks|contents of your todo list):/,
  /^Note: .{1,1000} (changed on disk since you last read it|was modified, either by the user or by a linter)/,
  /^\[Truncated: PARTIAL view/,
  /^Whenever you read a file, you should consider whether it/,
  /^Warning: the file exists but /,
  /^This file is already in your context/,
  /^<new-diagnostics>/,
  /^<total_tokens>/,
  /^The user hasn't heard from you in a while/,
];
/** Lines that continue such a notice: a task, a numbered line of the file, an elision. */
const CONTINUATION = /^(\s*$|#\d+\.? \[|\[?\d+\. \[| *\d+([→\t:]|$)|\.\.\.|…| {2})/;
/** Older transcripts store a notice unrendered, and `analyze` replays it in that form. */
const PASSING_IN_TRANSCRIPT = /^\{"type":"(task_reminder|todo_reminder|edited_text_file|diagnostics)"/;

const FILE_CHANGED =
  /(?:Note: |"edited_text_file","filename":")([^\n"]{1,1000}?)(?: changed on disk since| was modified, either|")/g;
const PARTIAL_VIEW = /\[Truncated: PARTIAL view — ([^\n]{1,1000}?): showing lines/g;
const SHORT_REPORT_CHARACTERS = 400;
const WORKING_DIRECTORY = /Primary working directory: ([^\n]{1,1000})/;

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
const EVENT = /^(Called the Read tool with|Result of calling the Read tool|\[SYSTEM NOTIFICATION|<task-notification>)/;

export function isStanding(text: string): boolean {
  if (text.startsWith('Base directory for this skill')) return true;
  return isReminder(text) && !holdsTypedText(text) && !EVENT.test(unwrapped(text));
}

const MENTION =
  /Called the Read tool with the following input: (\{.*\})\s+Result of calling the Read tool:\s*?\n((?: *\d+(?:[→\t].*)?(?:\n|$))+)/g;

export function mentionsIn(texts: readonly string[]): { call: Block; output: string }[] {
  if (!texts.some((text) => text.includes('Called the Read tool with'))) return [];
  const joined = texts.map(unwrapped).join('\n');
  return [...joined.matchAll(MENTION)].flatMap(([, input = '', output = '']) => {
    const parsed: unknown = parse(input);
    return isRecord(parsed) ? { call: { type: 'tool_use', name: 'Read', input: parsed }, output } : [];
  });
}

export function outsideWorkIn(text: string): string | undefined {
  if (text.startsWith('<bash-input>')) return 'the user ran a command after this';
  return /<task-notification>|<agent-message from=/.test(text) ? 'a background task ran after this' : undefined;
}

export function isMemoryFile(path: string): boolean {
  return /\/\.claude\/(.*\/)?(agent-)?memory\/.*\.md$|\/MEMORY\.md$/.test(path);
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

export function changedFilesIn(notice: string): string[] {
  return [...notice.matchAll(FILE_CHANGED)].map(([, path = '']) => path);
}

export function partlyShownFilesIn(notice: string): string[] {
  return [...notice.matchAll(PARTIAL_VIEW)].map(([, path = '']) => path);
}

export function workingDirectoryIn(notice: string): string | undefined {
  return WORKING_DIRECTORY.exec(notice)?.[1]
    ?.replace(/ \(was .*/, '')
    .trim();
}

const HAND_BACK = /^Another Claude session sent a message:\s*<agent-message [^>\n]*>\s*\[Subagent hand-back\]/;

export function reportSpanIn(text: string): { start: number; end: number } | undefined {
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
