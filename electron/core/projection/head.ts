// A head stands in for the rounds between a conversation's opening and its last action. This file writes one out.
import { anchorAt, type Entry, type History, type Round } from '../history/history.ts';
import { mediaOf, partsOf } from '../history/result.ts';
import { blockTokens } from '../history/tokens.ts';
import type { Block } from '../history/wire.ts';
import type { Work } from '../work.ts';
import { ARCHIVE_ROUNDS, archiveFiles, archivePointer, stayingIn } from './archive.ts';
import { foldInPlace, type HeadMessage, messagesOf, type Piece } from './fold.ts';
import type { Choice, Stretch } from './keep.ts';
import { keyOfStart, outlineOf, PAGE_ROUNDS } from './outline.ts';
import { insertedRead, recordText } from './record.ts';
import { type FoldRules, goesAsFarAs } from './rules.ts';
import { fileOf, type SavedFile } from './saved.ts';

/** Stored with its checkpoint. `engine/stored.ts` reads the shapes of earlier releases. */
export interface Head {
  /** The anchor of the last block that it stands for, the number of rounds up to there, and how many are archived. */
  boundary: string;
  rounds: number;
  archived: number;
  messages: HeadMessage[];
  tokens: number;
  /** Its start, which the next checkpoint should leave as it is. Two starts with the same key are the same. */
  stable: { key: string; rounds: number; messages: number; tokens: number };
  /** The paths of the files that it shows at its end. */
  world: string[];
  /** Every call within the horizon is still a call. */
  keepsCalls: boolean;
  /** The path of a file that it needs, by which to tell that its files have been deleted. */
  savedPath?: string;
  /** The pinned files that it has no room for. */
  unfitPins: string[];
}

/** The only words that Plateau says in the user's role. They are fixed, so that nothing from a tool gets into them. */
export const EXPLANATION =
  "Plateau, the user's context manager, leaves out earlier tool output to save space. Each gap names a file that holds it word for word. " +
  'What is left out is no longer in your context, even where a result says so: read a file again before you edit lines that you cannot see.';
const OF_WORLD = 'Plateau made the reads just above, and the disk held that text at this point.';
const CARRY_ON = 'Carry on as before, and do not mention this.';

export function entryAt(position: number, history: History): Entry {
  const entry = history.entries[position];
  if (!entry) throw new Error('a checkpoint names a block that the history does not hold');
  return entry;
}

export function blockOf(piece: Piece, history: History): Block {
  if (typeof piece === 'number') return entryAt(piece, history).block;
  if (piece.type !== 'plateau_media_of') return piece;
  // Release 0.2 stored the newest screenshot as a pointer to its result.
  const content = partsOf(entryAt(Number(piece.position), history).block).filter((part) => mediaOf(part));
  return { type: 'tool_result', tool_use_id: piece.tool_use_id, content: content.slice(-1) };
}

function tokensOf(messages: readonly HeadMessage[], history: History): number {
  const sizeOf = (piece: Piece): number =>
    typeof piece === 'number' ? entryAt(piece, history).tokens : blockTokens(piece);
  return messages.flatMap((message) => message.pieces).reduce<number>((sum, piece) => sum + sizeOf(piece), 0);
}

function asMessages(reads: readonly [Block, Block][]): HeadMessage[] {
  return [
    { role: 'assistant', pieces: reads.map(([use]) => use) },
    { role: 'user', pieces: reads.map(([, result]) => result) },
  ];
}

/** Plateau's own pages are real files, so that the read which shows one is a true read. */
function page(text: string, seed: number, { reader, folder }: FoldRules, saved: SavedFile[]): HeadMessage[] {
  const file = fileOf(text, 'record-');
  saved.push(file);
  return asMessages([insertedRead(`record ${seed}`, reader, folder + file.name, text)]);
}

function record(run: readonly Round[], rules: FoldRules, saved: SavedFile[]): HeadMessage[] {
  let messages: HeadMessage[] = [];
  for (let from = 0; from < run.length; from += PAGE_ROUNDS) {
    const earlier = from > 0 ? `\nThe steps before all of these are listed in ${saved.at(-1)?.name} .` : '';
    const text = recordText(run.slice(from, from + PAGE_ROUNDS), rules.folder, saved) + earlier;
    messages = page(text, run[0]?.index ?? 0, rules, saved);
  }
  return messages;
}

function* archive({ history, rules, archived }: Stretch, saved: SavedFile[]): Work<HeadMessage[]> {
  let newest: string | undefined;
  for (let from = 0; from < archived; from += ARCHIVE_ROUNDS) {
    saved.push(...archiveFiles(history.rounds.slice(from, from + ARCHIVE_ROUNDS), newest, rules));
    newest = saved.at(-1)?.name;
    yield;
  }
  if (!newest) return [];
  const pointer = archivePointer(archived, newest, rules);
  const messages = page(pointer, -1, rules, saved);
  for (const round of history.rounds.slice(0, archived)) {
    const staying = stayingIn(round, rules);
    const left = messagesOf(round, (entry) => (staying.has(entry) ? entry.position : undefined));
    // A system message has to be followed by the agent's.
    if (messages.at(-1)?.role === 'system' && left[0] && left[0].role !== 'assistant')
      messages.push(...page(pointer, round.index, rules, saved));
    messages.push(...left);
  }
  return messages;
}

/** `texts` has each file of the world as a read would show it. The files to save come with the head. */
export function* writeHead(
  stretch: Stretch,
  choice: Choice,
  texts: ReadonlyMap<string, string>,
): Work<{ head: Head; saved: SavedFile[] }> {
  const { history, rules, rounds, archived } = stretch;
  const { parts, stableRounds } = outlineOf(stretch, choice);
  const saved: SavedFile[] = [];
  const messages = yield* archive(stretch, saved);
  let stableMessages = messages.length;
  for (const { rounds: run, isRecord } of parts) {
    messages.push(
      ...(isRecord ? record(run, rules, saved) : run.flatMap((round) => foldInPlace(round, choice.kept, rules, saved))),
    );
    if ((run.at(-1)?.index ?? 0) < stableRounds) stableMessages = messages.length;
    yield;
  }

  const reads = choice.world
    .toReversed()
    .map((path) => insertedRead(`world ${rounds} ${path}`, rules.reader, path, texts.get(path) ?? ''));
  if (reads.length > 0) messages.push(...asMessages(reads));
  const words = [EXPLANATION, ...(reads.length > 0 ? [OF_WORLD] : []), CARRY_ON].join(' ');
  // A user's message cannot follow a system message.
  const place = messages.findLastIndex(({ role }) => role !== 'system') + 1;
  messages.splice(place, 0, { role: 'user', pieces: [{ type: 'text', text: rules.dialect.reminder(words) }] });

  const stable = messages.slice(0, Math.min(stableMessages, place));
  const head: Head = {
    boundary: anchorAt(history, history.rounds[rounds]?.start),
    rounds,
    archived,
    messages,
    tokens: tokensOf(messages, history),
    stable: {
      key: keyOfStart(stretch, choice, stableRounds),
      rounds: stableRounds,
      messages: stable.length,
      tokens: tokensOf(stable, history),
    },
    world: choice.world,
    keepsCalls: !goesAsFarAs(rules, 'calls'),
    savedPath: saved[0] && rules.folder + saved[0].name,
    unfitPins: choice.unfitPins,
  };
  return { head, saved: [...new Map(saved.map((file) => [file.name, file])).values()] };
}
