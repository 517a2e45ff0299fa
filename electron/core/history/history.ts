// A conversation's messages with what the engine asks of them again and again: positions, running hashes and sizes.
// A history is never changed. The next one shares the parts that are the same.
import { hash } from 'node:crypto';
import { blockTokens, signatureOf } from './tokens.ts';
import { type Block, blocksOf, isRecord, isThinking, type Message } from './wire.ts';
import { withoutPause, type Work } from '../work.ts';
import type { Action } from './action.ts';
import type { Dialect } from './dialect.ts';

/** A content block and its place. */
export interface Entry {
  block: Block;
  /** Its message's index, and its own within that message. */
  message: number;
  index: number;
  /** How many blocks come before it, thinking aside: the client may strip its thinking at any time. */
  position: number;
  /** Names the history up to and including this block. */
  anchor: string;
  /** Of its content alone. For thinking, of its signature. */
  digest: string;
  tokens: number;
}

export interface Turn {
  index: number;
  source: Message;
  /** Thinking included. */
  entries: readonly Entry[];
  /** The position of its first block, and the one after its last. */
  start: number;
  end: number;
  /** Of the history up to its end. */
  tokensSoFar: number;
  thinkingSoFar: number;
}

export class ToolCall {
  readonly use: Entry;
  readonly result: Entry | undefined;
  readonly dialect: Dialect;

  constructor(use: Entry, result: Entry | undefined, dialect: Dialect) {
    this.use = use;
    this.result = result;
    this.dialect = dialect;
  }

  /** Worked out when first asked for, so that forwarding a request parses no command. */
  get action(): Action {
    return this.dialect.actionOf(this.use.block);
  }
}

/** One reply of the model, and all that the client added before the next. */
export interface Round {
  index: number;
  /** The index of its first message, and the one after its last. */
  from: number;
  to: number;
  start: number;
  reply: readonly Entry[];
  calls: readonly ToolCall[];
  /** The user and system messages after the reply. */
  answers: readonly Turn[];
  tokens: number;
}

export interface History {
  dialect: Dialect;
  turns: readonly Turn[];
  /** By position, so without thinking. */
  entries: readonly Entry[];
  rounds: readonly Round[];
}

export function emptyHistory(dialect: Dialect): History {
  return { dialect, turns: [], entries: [], rounds: [] };
}

export function digestOf(text: string): string {
  return hash('sha256', text, 'base64url').slice(0, 22);
}

const MESSAGES_A_STEP = 16;

export function extendHistory(previous: History, messages: readonly Message[]): History {
  return withoutPause(extendingHistory(previous, messages));
}

export function* extendingHistory(previous: History, messages: readonly Message[]): Work<History> {
  let shared = 0;
  while (shared < messages.length && previous.turns[shared]?.source === messages[shared]) shared++;
  const turns = previous.turns.slice(0, shared);
  const entries = previous.entries.slice(0, turns.at(-1)?.end ?? 0);
  for (const source of messages.slice(shared)) {
    turns.push(turnOf(source, turns, entries, previous.turns[turns.length]));
    if ((turns.length - shared) % MESSAGES_A_STEP === 0) yield;
  }
  // A round is settled only once the reply after it is: until then the client may add to it.
  const rounds = previous.rounds.slice(0, previous.rounds.findLastIndex((round) => round.to < shared) + 1);
  appendRounds(rounds, turns, previous.dialect);
  return { dialect: previous.dialect, turns, entries, rounds };
}

/** `replaced` stood in its place in the last request, and mostly differs only by a cache marker. */
function turnOf(source: Message, earlier: readonly Turn[], positioned: Entry[], replaced: Turn | undefined): Turn {
  const message = earlier.length;
  const start = positioned.length;
  let tokensSoFar = earlier.at(-1)?.tokensSoFar ?? 0;
  const entries = blocksOf(source.content).map((block, index): Entry => {
    const position = positioned.length;
    const before = positioned.at(-1)?.anchor ?? '';
    const tokens = blockTokens(block);
    tokensSoFar += tokens;
    if (isThinking(block))
      return { block, message, index, position, anchor: before, digest: digestOf(signatureOf(block)), tokens };
    const known = replaced?.entries[index];
    const digest = known && differsOnlyInMarker(known.block, block) ? known.digest : digestOf(canonical(block));
    const anchor = `${position + 1}:${digestOf(before + source.role + digest)}`;
    const entry = { block, message, index, position, anchor, digest, tokens };
    positioned.push(entry);
    return entry;
  });
  const thinking = entries.reduce((sum, { block, tokens }) => sum + (isThinking(block) ? tokens : 0), 0);
  const thinkingSoFar = (earlier.at(-1)?.thinkingSoFar ?? 0) + thinking;
  return { index: message, source, entries, start, end: positioned.length, tokensSoFar, thinkingSoFar };
}

/** It does not look into lists or objects, so it may say no where hashing would say yes. */
function differsOnlyInMarker(a: Block, b: Block): boolean {
  return Object.keys({ ...a, ...b }).every((key) => key === 'cache_control' || a[key] === b[key]);
}

/** The same for two blocks that the API takes as the same. Stored anchors rest on this form: never change it. */
function canonical(block: Block): string {
  const { cache_control: _marker, ...content } = block;
  if (block.type !== 'tool_result') return serialised(content);
  return serialised({ ...content, content: blocksOf(block.content).map(canonical) });
}

function serialised(value: unknown): string {
  if (typeof value === 'string') return `${value.length}"${value}`;
  if (Array.isArray(value)) return `[${value.map(serialised).join()}]`;
  if (!isRecord(value)) return String(value);
  const keys = Object.keys(value).sort();
  return `{${keys.map((key) => serialised(key) + serialised(value[key])).join()}}`;
}

function appendRounds(rounds: Round[], turns: readonly Turn[], dialect: Dialect): void {
  const skip = (from: number, replies: boolean): number => {
    let at = from;
    while (at < turns.length && (turns[at]?.source.role === 'assistant') === replies) at++;
    return at;
  };
  for (let from = rounds.at(-1)?.to ?? skip(0, false); from < turns.length; ) {
    const middle = skip(from, true);
    const to = skip(middle, false);
    const reply = turns.slice(from, middle).flatMap((turn) => turn.entries);
    const answers = turns.slice(middle, to);
    // Parallel results do not come in the order of their calls.
    const results = new Map(answers.flatMap((turn) => turn.entries).map((entry) => [entry.block.tool_use_id, entry]));
    const calls = reply
      .filter(({ block }) => block.type === 'tool_use')
      .map((use) => new ToolCall(use, results.get(use.block.id), dialect));
    const tokens = (turns[to - 1]?.tokensSoFar ?? 0) - (turns[from - 1]?.tokensSoFar ?? 0);
    rounds.push({ index: rounds.length, from, to, start: turns[from]?.start ?? 0, reply, calls, answers, tokens });
    from = to;
  }
}

export function positionOf(anchor: string): number {
  return Number.parseInt(anchor, 10);
}

/** Whether the history passes through the place that the anchor names. */
export function holds(history: History, anchor: string): boolean {
  return history.entries[positionOf(anchor) - 1]?.anchor === anchor;
}

export function anchorAt(history: History, position = history.entries.length): string {
  return history.entries[position - 1]?.anchor ?? '';
}

/** The end of the history less the notices that close it: the client may leave those out of its next request. */
export function lastingAnchor({ entries, turns, dialect }: History): string {
  const lasts = ({ block, message }: Entry): boolean =>
    block.type !== 'text' || !(turns[message]?.source.role === 'system' || dialect.isReminder(block.text ?? ''));
  const last = entries.findLast(lasts);
  // What follows an answer has to count, or two requests after the same one could not be told apart.
  return (last && turns[last.message]?.source.role === 'user' ? last : entries.at(-1))?.anchor ?? '';
}

/** The messages before the first reply: the first prompt and the client's standing notices. */
export function openingOf(history: History): readonly Turn[] {
  return history.turns.slice(0, history.rounds[0]?.from);
}

export function tokensOf(history: History): number {
  return history.turns.at(-1)?.tokensSoFar ?? 0;
}
