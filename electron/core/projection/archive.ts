// What lies past the horizon moves to files, word for word. Going direct, the client would have summarised it by now.
import { type Entry, type History, type Round, type ToolCall, tokensOf } from '../history/history.ts';
import { mediaOf, partsOf, resultOf } from '../history/result.ts';
import { isThinking, textOf } from '../history/wire.ts';
import { extraFieldsOf, sortRound } from './fold.ts';
import { fullLines } from './record.ts';
import type { FoldRules } from './rules.ts';
import { fileOf, mediaFilesOf, type SavedFile } from './saved.ts';

/** The horizon moves by this many rounds at a time, and each such stretch is one file that never changes. */
export const ARCHIVE_ROUNDS = 40;

/** How many of the first `most` rounds end more than `horizon` estimated tokens before the history does. */
export function roundsPastHorizon(history: History, horizon: number, most: number): number {
  const { rounds, turns } = history;
  const oldest = tokensOf(history) - horizon;
  const endOf = (count: number): number => turns[(rounds[count - 1]?.to ?? 0) - 1]?.tokensSoFar ?? Infinity;
  let archived = 0;
  while (archived + ARCHIVE_ROUNDS <= most && endOf(archived + ARCHIVE_ROUNDS) < oldest) archived += ARCHIVE_ROUNDS;
  return archived;
}

/** A skill, a loaded tool, a call that is still running, or one that holds a notice that still applies. */
function isInForce(call: ToolCall): boolean {
  if (!call.result || call.result.block.status === 'running') return true;
  const { action, notices } = resultOf(call);
  return (
    partsOf(call.result.block).some((part) => part.type !== 'text' && !mediaOf(part)) ||
    (action.kind === 'instruction' && action.loadsSkill) ||
    notices.some((notice) => call.dialect.isStanding(notice.trimStart()))
  );
}

const staying = new WeakMap<Round, ReadonlySet<Entry>>();

/** The blocks of an archived round that stay in view, because they still hold however old they are. */
export function stayingIn(round: Round, rules: FoldRules): ReadonlySet<Entry> {
  const known = staying.get(round);
  if (known) return known;
  const { dropped } = sortRound(round, rules);
  const reply = round.reply.filter(({ block }) => !isThinking(block));
  const answers = round.answers.flatMap((turn) => {
    const isSystem = turn.source.role === 'system' || extraFieldsOf(turn) !== undefined;
    return turn.entries.filter(({ block }) =>
      block.type === 'text'
        ? isSystem || rules.dialect.isStanding(textOf(block))
        : block.type !== 'tool_result' && !mediaOf(block),
    );
  });
  // Server tools and blocks of unknown types have rules of their own, so such a reply stays whole, with its results.
  const isUnknown = reply.some(({ block }) => block.type !== 'text' && block.type !== 'tool_use');
  const calls = round.calls.filter((call) => isUnknown || isInForce(call));
  const entries = [
    ...(isUnknown ? reply : []),
    ...calls.flatMap(({ use, result }) => [use, result ?? use]),
    ...answers,
  ];
  const result = new Set(entries.filter((entry) => !dropped.has(entry)));
  staying.set(round, result);
  return result;
}

/** The files of one stretch. Its own comes last, and names the one `before` it. */
export function archiveFiles(rounds: readonly Round[], before: string | undefined, rules: FoldRules): SavedFile[] {
  const saved: SavedFile[] = [];
  const parts = rounds.flatMap((round) => [
    ...fullLines(round, rules.folder, saved),
    ...round.answers
      .flatMap(({ entries }) => entries)
      .filter(({ block }) => block.type !== 'tool_result')
      .flatMap((entry) => {
        const text = textOf(entry.block);
        const speaker = rules.dialect.promptIn(text) === undefined ? 'A notice' : 'The user said';
        saved.push(...mediaFilesOf(entry));
        const media = mediaFilesOf(entry).map((file) => `## The user gave a file\n${rules.folder}${file.name} `);
        return text ? `## ${speaker}\n${text}\n## Your steps` : media;
      }),
  ]);
  const opening = before ? [`The part before this one is in ${rules.folder}${before} .`] : [];
  return [...saved, fileOf([...opening, ...parts].join('\n'), 'archive-')];
}

/** The text that a request shows of the archive. */
export function archivePointer(rounds: number, newest: string, { folder }: FoldRules): string {
  return `Your first ${rounds} steps, with the user's messages and plans from then, are archived word for word, except what is still shown here. The latest part is in ${folder}${newest} , and each part names the one before.`;
}
