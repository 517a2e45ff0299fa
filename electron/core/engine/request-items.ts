// Every block of a request as it was sent, and every block of the client's history that it leaves out.
import type { InspectedItem, Part } from '../../../shared/inspection.ts';
import { pathsOf } from '../history/action.ts';
import type { Dialect } from '../history/dialect.ts';
import { digestOf, type Entry, type History, openingOf, positionOf } from '../history/history.ts';
import { blockTokens } from '../history/tokens.ts';
import { type Block, isThinking, type Role, textOf } from '../history/wire.ts';
import type { Piece } from '../projection/fold.ts';
import { blockOf, entryAt } from '../projection/head.ts';
import { isInserted } from '../projection/record.ts';
import { fullPath } from '../projection/uses.ts';
import type { Request } from './request.ts';
import { isSentTurn, type Layout, rewritten } from './layout.ts';

export interface Item extends Omit<InspectedItem, 'preview'> {
  id: string;
  group: Part | 'since' | 'folded';
  sent: Block | undefined;
  client: Block | undefined;
}

type Placed = Pick<Item, 'group' | 'sent' | 'client'> & { role: Role; entry?: Entry };

export function itemsOf(request: Request, layout: Layout): Item[] {
  const { history } = request;
  const sent = placedBlocks(history, layout);
  const shown = new Set(sent.map(({ entry }) => entry));
  const texts = new Set(sent.flatMap(({ sent: block }) => (block?.type === 'tool_result' ? textOf(block) : [])));
  const kept = new Set(sent.filter(({ sent: block, client }) => block === client).map(({ entry }) => entry));
  const leftOut = history.entries.filter(({ block }, position) => {
    const entry = history.entries[position];
    if (block.type !== 'tool_result') return !shown.has(entry) && block.type !== 'tool_use';
    const isFolded =
      !shown.has(entry) ||
      (!kept.has(entry) && position < (history.rounds[layout.checkpoint?.head?.rounds ?? 0]?.start ?? 0));
    return isFolded && !texts.has(textOf(block));
  });
  const roleOf = ({ message }: Entry): Role => history.turns[message]?.source.role ?? 'user';
  const folded = leftOut.map(
    (entry): Placed => ({ group: 'folded', role: roleOf(entry), sent: undefined, client: entry.block, entry }),
  );
  const uses = [...history.entries.map(({ block }) => block), ...sent.flatMap((each) => each.sent ?? [])];
  const calls = new Map(uses.filter(({ type }) => type === 'tool_use').map((block) => [block.id, block]));
  return [...sent, ...folded].flatMap((placed) => {
    const block = placed.sent ?? placed.client;
    return block ? itemOf(placed, block, calls.get(block.id ?? block.tool_use_id), request) : [];
  });
}

function placedBlocks(history: History, { messages, checkpoint }: Layout): Placed[] {
  const head = checkpoint?.head;
  const results = new Map(history.entries.map((entry) => [entry.block.tool_use_id, entry]));
  const groupOfTurn = ({ position, message }: Entry, index: number): Item['group'] => {
    if (!checkpoint || !head) return 'since';
    if (index < openingOf(history).length) return 'goal';
    return (history.turns[message]?.start ?? position) < positionOf(checkpoint.anchor) ? 'lastAction' : 'since';
  };
  const world = head?.messages.findLast(({ pieces: [first] }) => typeof first === 'object' && isInserted(first));
  const worldIds = new Set(head?.world.length ? world?.pieces.map((piece) => blockOf(piece, history).tool_use_id) : []);
  const placePiece = (piece: Piece, role: Role): Placed => {
    const block = blockOf(piece, history);
    const isWorld = worldIds.has(block.id ?? block.tool_use_id);
    const original = block.tool_use_id === undefined ? undefined : results.get(block.tool_use_id);
    const entry = typeof piece === 'number' ? entryAt(piece, history) : original;
    const isGoal = role !== 'assistant' && block.type !== 'tool_result';
    return { group: isWorld ? 'world' : isGoal ? 'goal' : 'record', role, sent: block, client: entry?.block, entry };
  };
  return messages.flatMap((message, index) =>
    isSentTurn(message)
      ? message.blocks.map(({ entry, text }) => ({
          group: groupOfTurn(entry, index),
          role: message.turn.source.role,
          sent: text === undefined ? entry.block : rewritten(entry.block, text),
          client: entry.block,
          entry,
        }))
      : message.pieces.map((piece) => placePiece(piece, message.role)),
  );
}

function itemOf(
  { group, role, sent, client, entry }: Placed,
  block: Block,
  call: Block | undefined,
  { history: { dialect }, savedFolder, project }: Request,
): Item {
  const action = call && dialect.actionOf(call);
  const path = action?.kind === 'read' ? action.path : undefined;
  const [file, ...others] = action ? pathsOf(action) : [];
  const isPinnable = block.type === 'tool_result' && file && others.length === 0 && !file.startsWith(savedFolder);
  const isRecord = path?.startsWith(savedFolder) && isInserted(block);
  const isPlateaus = isInserted(block) || !client;
  const differs = sent && sent !== client && (group === 'record' ? 'folded' : 'compressed');
  return {
    id: `${group === 'folded' ? 'folded' : 'sent'} ${block.type} ${block.id ?? block.tool_use_id ?? (entry ? entry.digest + entry.anchor : digestOf(textOf(block)))}`,
    group,
    label: labelOf(
      block,
      role,
      call && (isRecord ? 'Folded calls' : (path ?? dialect.labelOf(call))),
      isPlateaus,
      dialect,
      call,
    ),
    tokens: entry && (sent ?? client) === entry.block ? entry.tokens : blockTokens(block),
    path: isPinnable ? fullPath(file, project) : undefined,
    change: isPlateaus ? 'inserted' : differs || undefined,
    sent,
    client,
  };
}

function labelOf(
  block: Block,
  role: Role,
  subject: string | undefined,
  isPlateaus: boolean,
  dialect: Dialect,
  call: Block | undefined,
): string {
  if (block.type === 'tool_use') return `Call: ${dialect.labelOf(block)}`;
  if (call && subject) return dialect.actionOf(call).kind === 'read' ? subject : `Result of ${dialect.labelOf(call)}`;
  if (isThinking(block)) return 'Thinking';
  if (block.type !== 'text') return `A block of type ${block.type}`;
  if (role === 'assistant') return "The agent's words";
  if (isPlateaus) return 'A note from Plateau';
  return role === 'user' && dialect.promptIn(textOf(block)) ? 'Your words' : `A notice from ${dialect.name}`;
}

/** What the model gets of a block: its text, a call's input, or for thinking and images what stands for them. */
export function exactTextOf(block: Block): string {
  if (block.type === 'tool_use') return JSON.stringify(block.input, null, 2);
  if (isThinking(block))
    return typeof block.thinking === 'string' && block.thinking ? block.thinking : '(Encrypted thinking)';
  if (!['text', 'tool_result', 'image', 'document'].includes(block.type)) return JSON.stringify(block, null, 2);
  const isEmpty = block.type === 'tool_result' && !Array.isArray(block.content);
  return textOf(block) || (isEmpty ? '' : '(No text: an image or a document)');
}
