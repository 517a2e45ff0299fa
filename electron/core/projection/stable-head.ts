// The part of a checkpoint that never changes once written: the goal and the record, in the order in which things
// happened. The next checkpoint mostly only appends to it, so it stays in the cache.
import type { Reader } from '../history/dialect.ts';
import { digestOf, type History, openingOf, type Round } from '../history/history.ts';
import type { SavedFile } from '../history/result.ts';
import { PAIR_TOKENS } from '../history/tokens.ts';
import type { Block } from '../history/wire.ts';
import { type Ages, ageOf } from './ages.ts';
import { archivePointer } from './archive.ts';
import { type Age, type FoldRules, foldRound, type HeadMessage } from './fold.ts';
import { type RecordLine, recordText, summaryText } from './record.ts';

/** A full page never changes, so a record that is written anew on every call saves only its last page. */
const PAGE_LINES = 150;
/** What a page costs beside the lines of a recent record. */
const PAGE_TOKENS: Record<Age, number> = { recent: 2 * PAIR_TOKENS, finished: 4 * PAIR_TOKENS, archived: 0 };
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

/** The rounds from `from` up to `to`, and how each is to be folded. */
export interface Stretch {
  history: History;
  from: number;
  to: number;
  ages: Ages;
  rules: FoldRules;
}

/** By the last archived round. The archive grows for ever, and this is asked on every call. */
const keptFromArchive = new WeakMap<Round, { key: string; tokens: number }>();

function archivedTokens({ rounds }: History, count: number, rules: FoldRules): number {
  const last = rounds[count - 1];
  const known = last && keptFromArchive.get(last);
  if (known?.key === rules.key) return known.tokens;
  const tokens = rounds.slice(0, count).reduce((sum, round) => sum + foldRound(round, rules, 'archived').tokens, 0);
  if (last) keptFromArchive.set(last, { key: rules.key, tokens });
  return tokens;
}

/** About what `foldRounds` would give, at a small part of the work. */
export function foldedTokens({ history, from, to, ages, rules }: Stretch): number {
  const archived = from === 0 ? Math.min(ages.archived, to) : 0;
  let tokens = PAGE_TOKENS.recent + archivedTokens(history, archived, rules);
  let hasLines = false;
  for (const round of history.rounds.slice(from + archived, to)) {
    const age = ageOf(round.index, ages);
    const folded = foldRound(round, rules, age);
    hasLines ||= folded.lines.length > 0;
    tokens += folded.tokens + (folded.endsPage && hasLines ? PAGE_TOKENS[age] : 0);
    hasLines &&= !folded.endsPage;
  }
  return tokens;
}

export function foldRounds(
  { history, from, to, ages, rules }: Stretch,
  reader: Reader,
): { messages: HeadMessage[]; saved: SavedFile[] } {
  const messages: HeadMessage[] = [];
  const saved: SavedFile[] = [];
  let lines: RecordLine[] = [];
  let age = ageOf(from, ages);

  function pageText(): string {
    if (age === 'archived') return archivePointer(history, ages.archived, rules);
    const text = recordText(lines);
    if (age === 'recent') return text;
    const whole = { name: `task-${digestOf(text).slice(0, 10)}.txt`, text };
    saved.push(whole);
    const summary = summaryText(lines, rules.pathOf(whole.name));
    return summary.length < text.length ? summary : text;
  }
  function writePage(): void {
    const { pair, file } = insertedPage('record', pageText(), `${from}:${messages.length}`, rules, reader);
    messages.push({ role: 'assistant', pieces: [pair[0]] }, { role: 'user', pieces: [pair[1]] });
    saved.push(file);
    lines = [];
  }

  // A head that is continued may end in either role, so it is taken to end in the one that allows less.
  const roleBefore = from === 0 ? openingOf(history).at(-1)?.source.role : 'system';
  for (const round of history.rounds.slice(from, to)) {
    if (ageOf(round.index, ages) !== age && lines.length > 0) writePage();
    age = ageOf(round.index, ages);
    const folded = foldRound(round, rules, age);
    const isKept = folded.reply.length + folded.answers.length > 0;
    if (age !== 'archived' || isKept) saved.push(...folded.saved);
    lines.push(...folded.lines);
    // A system message has to be followed by the agent's.
    const followsSystem = (messages.at(-1)?.role ?? roleBefore) === 'system' && isKept && folded.reply.length === 0;
    const isFull = age === 'recent' && lines.length >= PAGE_LINES;
    if (followsSystem || isFull || (folded.endsPage && lines.length > 0)) writePage();
    if (folded.reply.length > 0) messages.push({ role: 'assistant', pieces: folded.reply });
    messages.push(...folded.answers);
  }
  if (lines.length > 0) writePage();
  return { messages, saved };
}
