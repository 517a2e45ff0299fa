// The part of a checkpoint that never changes once written: the goal and the record, in the order in which things
// happened. The next checkpoint only appends to it, so it stays in the cache.
import { digestOf, type Round } from '../history/history.ts';
import type { Block } from '../history/wire.ts';
import { type FoldRules, foldRound, type HeadMessage } from './fold.ts';
import type { SavedFile } from '../history/outcome.ts';
import { type RecordLine, recordText } from './record.ts';
import type { Reader } from '../history/dialect.ts';

/** A full page never changes, so a record that is written anew on every call saves only its last page. */
const PAGE_LINES = 150;
const INSERTED_ID = 'toolu_plateau_';

export function isInserted(block: Block): boolean {
  return (block.id ?? block.tool_use_id)?.startsWith(INSERTED_ID) ?? false;
}

export function insertedCall(
  seed: string,
  name: string,
  input: Record<string, unknown>,
  content: string,
): [use: Block, result: Block] {
  const id = INSERTED_ID + digestOf(seed).slice(0, 12);
  return [
    { type: 'tool_use', id, name, input },
    { type: 'tool_result', tool_use_id: id, content },
  ];
}

/**
 * Plateau's own pages quote tool output, so they are shown as tool results, never in a role with more authority.
 * Each is a real file, so the read that shows it is a true one.
 */
export function insertedPage(
  kind: string,
  text: string,
  seed: string,
  rules: FoldRules,
  reader: Reader,
): { pair: [Block, Block]; file: SavedFile } {
  const file = { name: `${kind}-${digestOf(text).slice(0, 10)}.txt`, text };
  return { file, pair: insertedCall(kind + seed, reader.tool, reader.input(rules.pathOf(file.name)), text) };
}

export function foldRounds(
  rounds: readonly Round[],
  rules: FoldRules,
  reader: Reader,
): { messages: HeadMessage[]; saved: SavedFile[] } {
  const messages: HeadMessage[] = [];
  const saved: SavedFile[] = [];
  let lines: RecordLine[] = [];
  const writeRecord = (round: Round, place: string): void => {
    if (lines.length === 0) return;
    const { pair, file } = insertedPage('record', recordText(lines), `${round.start}${place}`, rules, reader);
    messages.push({ role: 'assistant', pieces: [pair[0]] }, { role: 'user', pieces: [pair[1]] });
    saved.push(file);
    lines = [];
  };

  for (const round of rounds) {
    const folded = foldRound(round, rules);
    saved.push(...folded.saved);
    lines.push(...folded.lines);
    if (folded.reply.length === 0 && folded.answers.length === 0 && lines.length < PAGE_LINES) continue;
    writeRecord(round, 'before');
    if (folded.reply.length > 0) messages.push({ role: 'assistant', pieces: folded.reply });
    messages.push(...folded.answers);
  }
  const last = rounds.at(-1);
  if (last) writeRecord(last, 'after');
  return { messages, saved };
}
