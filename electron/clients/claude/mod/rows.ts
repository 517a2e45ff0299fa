// Turns a checkpoint into the client's rows. A row that is kept brings along the notices, skills and images that followed
// it, which no new row can hold.
import { isSentTurn } from '../../../core/engine/layout.ts';
import type { Draft } from '../../../core/engine/draft.ts';
import { digestOf, type Entry, type History, openingOf } from '../../../core/history/history.ts';
import type { SavedFile } from '../../../core/history/result.ts';
import { type Block, isThinking, textOf } from '../../../core/history/wire.ts';
import type { Piece } from '../../../core/projection/fold.ts';
import { entryAt } from '../../../core/projection/head.ts';
import { MEDIA_OF } from '../../../core/projection/world-view.ts';
import { reminder, unwrapped } from '../dialect/notices.ts';
import type { NewRow, RowSummary } from './plugin/hooks/protocol.ts';

type Row = RowSummary & { index: number };
type Role = RowSummary['role'];

/** What earlier checkpoints have left in the history, and this one replaces. */
const LEFTOVER =
  /^(Plateau, the user's context manager|Plateau keeps the folded history|<command-name>\/compact<[^]*Plateau|<local-command-stdout>\W*\w*Compacted)/;
const SKILL = 'Base directory for this skill';

/** The folded rounds word for word. The client no longer has them. */
export function foldedHistory({ request: { history }, cut }: Draft): SavedFile {
  const end = history.rounds[cut?.head.rounds ?? 0]?.start;
  const parts = history.entries.slice(history.rounds[0]?.start, end).flatMap(({ block, message }) => {
    if (block.type === 'tool_use') return `## Call: ${block.name}\n${JSON.stringify(block.input)}`;
    const speaker = history.turns[message]?.source.role === 'assistant' ? 'You said' : 'The user, or a notice';
    return textOf(block) ? `## ${block.type === 'tool_result' ? 'Result' : speaker}\n${textOf(block)}` : [];
  });
  const text = parts.join('\n\n');
  return { name: `history-${digestOf(text).slice(0, 10)}.txt`, text };
}

/** The rows of the opening, then of each round's reply and answers. Undefined where they are not this history's. */
function runsOf(history: History, summaries: readonly RowSummary[]): Row[][] | undefined {
  const said = history.rounds.flatMap(({ reply }) => reply.map(({ block }) => textOf(block).trim())).filter(Boolean);
  const runs: Row[][] = [[]];
  summaries.forEach((row, index) => {
    // Thinking, and an error that only the screen shows, are in no request.
    const isUnsent = row.callIds.length === 0 && !said.some((text) => row.text.includes(text));
    if (row.role === 'assistant' && isUnsent) return;
    if ((row.role === 'user') !== (runs.length % 2 === 1)) runs.push([]);
    runs.at(-1)?.push({ ...row, index });
  });
  const idsIn = (run: readonly Row[] = []): string => String(run.flatMap(({ callIds }) => callIds).sort());
  const agrees = history.rounds.every(({ index, calls }) => {
    const ids = String(calls.map(({ use }) => String(use.block.id)).sort());
    return idsIn(runs[2 * index + 1]) === ids && idsIn(runs[2 * index + 2]) === ids;
  });
  return agrees && runs.length >> 1 === history.rounds.length ? runs : undefined;
}

function newRow(role: Role, block: Block): NewRow {
  const row = { role, text: block.type === 'text' ? textOf(block) : '', toolUses: [] };
  if (block.type === 'tool_use')
    return {
      ...row,
      toolUses: [{ tool_use_id: String(block.id), tool: String(block.name), input: block.input ?? {} }],
    };
  if (block.type !== 'tool_result') return row;
  return {
    ...row,
    toolResults: [{ tool_use_id: String(block.tool_use_id), text: textOf(block), isError: block.is_error === true }],
  };
}

/** Every block of the checkpoint after the opening, in order. */
function piecesOf({ layout, request: { history } }: Draft): { role: Role; piece: Piece }[] {
  const pieces = layout.messages.slice(openingOf(history).length).flatMap((message) => {
    const role: Role =
      (isSentTurn(message) ? message.turn.source : message).role === 'assistant' ? 'assistant' : 'user';
    const own = isSentTurn(message)
      ? message.blocks.map(
          ({ entry, text }): Piece =>
            text === undefined || entry.block.type === 'text' ? entry.position : { ...entry.block, content: text },
        )
      : message.pieces;
    return own.map((piece) => ({ role, piece }));
  });
  const blockIn = (piece: Piece): Block => (typeof piece === 'number' ? entryAt(piece, history).block : piece);
  // A new row cannot show an image, so the newest screenshot stays in its saved file.
  const unshown = pieces.map(({ piece }) => blockIn(piece)).find(({ type }) => type === MEDIA_OF)?.tool_use_id;
  return pieces.filter(({ piece }) => {
    const block = blockIn(piece);
    const isLeftover = typeof piece === 'number' && block.type === 'text' && LEFTOVER.test(unwrapped(textOf(block)));
    return !isThinking(block) && !isLeftover && (!unshown || (block.id ?? block.tool_use_id) !== unshown);
  });
}

/** Undefined where the rows cannot be matched with the draft's history, so that no checkpoint is made. */
export function rowsOf(
  draft: Draft,
  summaries: readonly RowSummary[],
  archivePath: string,
): (number | NewRow)[] | undefined {
  const { history } = draft.request;
  const runs = runsOf(history, summaries);
  if (!runs) return undefined;
  const runOfTurn = new Map(
    history.rounds.flatMap(({ index, reply, answers }) => [
      ...reply.map(({ message }) => [message, 2 * index + 1] as const),
      ...answers.map((turn) => [turn.index, 2 * index + 2] as const),
    ]),
  );
  const rowsFor = ({ block, message }: Entry): Row[] =>
    (runs[runOfTurn.get(message) ?? -1] ?? []).filter(({ callIds, text }) => {
      const id = block.id ?? block.tool_use_id;
      if (id !== undefined) return callIds.includes(id);
      return callIds.length === 0 && (block.type !== 'text' || (text !== '' && text.includes(textOf(block).trim())));
    });
  const pieces = piecesOf(draft).map((each) => ({
    ...each,
    rows: typeof each.piece === 'number' ? rowsFor(entryAt(each.piece, history)) : [],
  }));
  const kept = new Set(pieces.flatMap(({ rows }) => rows));

  /** A notice has no row of its own, and follows the last row before it. */
  function comesAlong({ block, message }: Entry): boolean {
    const at = runOfTurn.get(message) ?? 0;
    const run = runs?.[at] ?? [];
    if (at % 2 === 1) return false;
    if (textOf(block).startsWith(SKILL)) return run.some((row) => kept.has(row));
    const carrier = run.findLast(({ callIds }) => callIds.length > 0) ?? run.at(-1) ?? runs?.[at - 1]?.at(-1);
    return carrier !== undefined && kept.has(carrier);
  }

  const rows: (number | NewRow)[] = (runs[0] ?? []).map(({ index }) => index);
  for (const { role, piece, rows: own } of pieces) {
    if (typeof piece !== 'number') {
      rows.push(newRow(role, piece));
      if (piece === draft.cut?.head.world.at(-1)?.pieces.at(-1))
        rows.push(
          newRow('user', {
            type: 'text',
            text: reminder(`Plateau keeps the folded history, word for word, in ${archivePath} .`),
          }),
        );
    } else if (own.length > 0) rows.push(...own.map(({ index }) => index));
    else if (!comesAlong(entryAt(piece, history))) {
      const { block } = entryAt(piece, history);
      if (block.type !== 'text') return undefined;
      rows.push(newRow(role, block));
    }
  }
  return [...new Set(rows)];
}
