// Codex's own words in the user's role. Each is a message of its own, and every one of them stays as it is.
import type { Notices } from '../../../core/history/dialect.ts';

const OPEN = '<plateau_note>';
const CLOSE = '</plateau_note>';

/** Current clients label each text. Older ones, and their rollouts, can be told only by these openings. */
const NOTICE =
  /^(# AGENTS\.md instructions|<(environment_context|user_instructions|skill|recommended_plugins|turn_aborted|subagent_notification|user_shell_command)>)/;

export function isNotice(text: string): boolean {
  return NOTICE.test(text);
}

function isReminder(text: string): boolean {
  return text.startsWith(OPEN) && text.endsWith(CLOSE);
}

export const notices: Notices = {
  shortensRepeats: false,
  isReminder,
  reminder: (text) => `${OPEN}\n${text}\n${CLOSE}`,
  unwrapped: (text) => (isReminder(text) ? text.slice(OPEN.length, -CLOSE.length).trim() : text),
  isPassing: () => false,
  isStanding: isNotice,
  mentionedFilesIn: () => [],
  isMemoryFile: (path) => /(^|\/)(AGENTS(\.override)?|SKILL|MEMORY)\.md$|\/\.codex\/memories\//.test(path),
  holdsTypedText: () => false,
  // A pasted image comes between two such tags.
  promptIn: (text) =>
    isNotice(text) || isReminder(text) || /^<\/?image\b[^\n]*>$/.test(text) ? undefined : text.trim() || undefined,
  workingDirectoryIn: (text) => (text.startsWith('<environment_context>') ? directoryIn(text) : undefined),
  enclosuresIn: () => [],
};

const ESCAPES: Readonly<Record<string, string>> = {
  '&lt;': '<',
  '&gt;': '>',
  '&quot;': '"',
  '&apos;': "'",
  '&amp;': '&',
};

function directoryIn(environment: string): string | undefined {
  return /<cwd>([^<\n]{1,1000})<\/cwd>/
    .exec(environment)?.[1]
    ?.replaceAll(/&\w+;/g, (escape) => ESCAPES[escape] ?? escape);
}
