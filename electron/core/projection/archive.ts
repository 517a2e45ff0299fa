// What lies past the horizon, word for word in files. Going direct, the client would have summarised it by now.
import { isLookup } from '../history/action.ts';
import { anchorAt, digestOf, type History, type Round } from '../history/history.ts';
import { resultOf, type SavedFile, savedMediaOf } from '../history/result.ts';
import { textOf } from '../history/wire.ts';
import { type FoldRules, staysVerbatim } from './fold.ts';
import { recordLineOf } from './record.ts';

/** The horizon moves by this many rounds at a time, and each such stretch is one file that never changes. */
export const ARCHIVE_ROUNDS = 40;

function nameOf(history: History, end: number, rules: FoldRules): string {
  return `archive-${end / ARCHIVE_ROUNDS}-${digestOf(anchorAt(history, history.rounds[end]?.start) + rules.key).slice(0, 10)}.txt`;
}

/** The one line of the archive that a request shows. */
export function archivePointer(history: History, rounds: number, rules: FoldRules): string {
  const path = rules.pathOf(nameOf(history, rounds, rules));
  return `Your first ${rounds} steps, with the user's messages and plans from then, are archived word for word. The latest part is in ${path} , and each part names the one before.`;
}

/** The files that are not there yet. A part's own file comes after all that it names. */
export function* archiveFiles(
  history: History,
  rounds: number,
  rules: FoldRules,
  isSaved: (name: string) => boolean,
): Generator<SavedFile[]> {
  for (let end = ARCHIVE_ROUNDS; end <= rounds; end += ARCHIVE_ROUNDS) {
    const name = nameOf(history, end, rules);
    if (isSaved(name)) continue;
    const start = end - ARCHIVE_ROUNDS;
    const named: SavedFile[] = [];
    const parts = history.rounds.slice(start, end).flatMap((round) => transcriptOf(round, rules, named));
    const before = start > 0 ? [`The part before this one is in ${rules.pathOf(nameOf(history, start, rules))} .`] : [];
    yield [...named, { name, text: [...before, ...parts].join('\n\n') }];
  }
}

/** Adds the files that it names to `named`. */
export function transcriptOf(round: Round, rules: FoldRules, named: SavedFile[]): string[] {
  const parts = round.reply.flatMap(({ block }) => (block.type === 'text' ? `## You said\n${textOf(block)}` : []));
  for (const call of round.calls) {
    const { line, saved } = recordLineOf(call, rules.pathOf);
    const { action, notices } = resultOf(call);
    const { name, input } = call.use.block;
    named.push(...saved);
    parts.push(line.text);
    if ('path' in action && !isLookup(action)) parts.push(`${name} ${JSON.stringify(input)}`);
    if (call.result && staysVerbatim(call, rules)) parts.push(textOf(call.use.block), textOf(call.result.block));
    else parts.push(...notices.filter((notice) => !rules.dialect.isPassing(notice.trimStart())));
  }
  for (const entry of round.answers.flatMap((turn) => turn.entries)) {
    const { block } = entry;
    if (block.type === 'tool_result') continue;
    const media = savedMediaOf(entry);
    named.push(...media);
    parts.push(...media.map(({ name }) => `## The user gave a file\n${rules.pathOf(name)} `));
    const speaker = rules.dialect.promptIn(textOf(block)) === undefined ? 'A notice' : 'The user said';
    if (block.type === 'text' && !rules.dialect.isPassing(textOf(block))) parts.push(`## ${speaker}\n${textOf(block)}`);
  }
  return parts;
}
