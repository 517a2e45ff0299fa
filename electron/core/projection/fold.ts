// Sorts the blocks of one round into what has to stay, what may become a stub, and what goes.
import type { Entry, Round, ToolCall, Turn } from '../history/history.ts';
import { mediaOf, partsOf, resultOf } from '../history/result.ts';
import { blockTokens } from '../history/tokens.ts';
import { type Block, isThinking, type Role, textOf } from '../history/wire.ts';
import { recordTokens } from './record.ts';
import { type FoldRules, goesAsFarAs } from './rules.ts';
import { ANY_NAME, mediaFilesOf, type SavedFile, textFileOf } from './saved.ts';
import { isStub, noticeWithStubs, resultStub } from './stub.ts';

/** The position of one of the client's blocks, or a block that Plateau wrote. */
export type Piece = number | Block;

export interface HeadMessage {
  role: Role;
  pieces: Piece[];
  /** Members beside `role` and `content`, such as a system message's `output_config`. */
  fields?: Record<string, unknown>;
}

export interface Foldable {
  /** Undefined for a notice. */
  call: ToolCall | undefined;
  /** The tokens that its stub saves. */
  gain: number;
}

export interface SortedRound {
  foldable: ReadonlyMap<Entry, Foldable>;
  /** Thinking, and notices that were only for their moment. */
  dropped: ReadonlySet<Entry>;
  /** With every foldable block as a stub. */
  tokens: number;
  /** As lines of a record. Undefined where something in it has to stay in its place. */
  tokensInRecord: number | undefined;
}

/** A stub has to save more than this. Below it, the text is worth more to the reader than the tokens are. */
const LEAST_GAIN_TOKENS = 60;

/** Whether a call and its result stay exactly as they are, within the horizon. */
export function staysWhole(call: ToolCall, rules: FoldRules): boolean {
  if (!call.result || call.result.block.status === 'running') return true;
  const { action, output, failed } = resultOf(call);
  return (
    !partsOf(call.result.block).every((part) => part.type === 'text' || mediaOf(part)) ||
    action.kind === 'instruction' ||
    rules.neverFold.includes(call.use.block.name ?? '') ||
    call.dialect.carriesUserDecision(output, failed) ||
    call.dialect.isLaunchReceipt(output) ||
    isStub(output)
  );
}

/** The text that stands for a block, given the name of the file that holds the block's own. */
function stubText(entry: Entry, call: ToolCall | undefined, name: string, { folder, dialect }: FoldRules): string {
  const text = textOf(entry.block);
  if (!call) return noticeWithStubs(text, dialect.enclosuresIn(text), folder + name);
  const media = mediaFilesOf(entry).map((file) => file.name);
  const names = media.length > 0 && resultOf(call).output.trim() === '' ? media : [name, ...media];
  return resultStub(
    call,
    names.map((each) => folder + each),
  );
}

export function withText({ cache_control: _marker, ...block }: Block, text: string): Block {
  return block.type === 'text' ? { ...block, text } : { ...block, content: text };
}

const sorted = new WeakMap<Round, SortedRound & { key: string }>();

export function sortRound(round: Round, rules: FoldRules): SortedRound {
  const known = sorted.get(round);
  if (known?.key === rules.key) return known;
  const dropped = new Set([
    ...round.reply.filter(({ block }) => isThinking(block)),
    ...round.answers.flatMap((turn) => passingIn(turn, round, rules)),
  ]);
  const answers = round.answers.flatMap(({ entries }) => entries).filter((entry) => !dropped.has(entry));
  const foldable = new Map<Entry, Foldable>();
  for (const [entry, call] of candidatesIn(round, answers, rules)) {
    const gain = entry.tokens - blockTokens(withText(entry.block, stubText(entry, call, ANY_NAME, rules)));
    if (gain > LEAST_GAIN_TOKENS) foldable.set(entry, { call, gain });
  }
  let tokens = round.tokens;
  for (const entry of dropped) tokens -= entry.tokens;
  for (const { gain } of foldable.values()) tokens -= gain;
  const tokensInRecord = fitsRecord(round, answers, rules) ? recordTokens(round) : undefined;
  const result = { key: rules.key, foldable, dropped, tokens, tokensInRecord };
  sorted.set(round, result);
  return result;
}

function candidatesIn(round: Round, answers: readonly Entry[], rules: FoldRules): [Entry, ToolCall | undefined][] {
  const notices = answers.filter(({ block }) => block.type !== 'tool_result');
  // A client that lets only results be replaced ties each notice to some result, and would lose it with that result.
  if (rules.depth === 'results' && (notices.length > 0 || round.calls.some((call) => holdsNotice(call)))) return [];
  return [
    ...round.calls.flatMap((call): [Entry, ToolCall][] =>
      call.result && !staysWhole(call, rules) ? [[call.result, call]] : [],
    ),
    ...notices.flatMap((entry): [Entry, undefined][] =>
      entry.block.type === 'text' && rules.dialect.enclosuresIn(textOf(entry.block)).length > 0
        ? [[entry, undefined]]
        : [],
    ),
  ];
}

function holdsNotice(call: ToolCall): boolean {
  return resultOf(call).notices.some((notice) => !call.dialect.isPassing(notice.trimStart()));
}

export function extraFieldsOf({ source: { role: _role, content: _content, ...fields } }: Turn): HeadMessage['fields'] {
  return Object.keys(fields).length > 0 ? fields : undefined;
}

function passingIn(turn: Turn, round: Round, { dialect }: FoldRules): Entry[] {
  if (extraFieldsOf(turn)) return [];
  const isSystem = turn.source.role === 'system';
  const passing = turn.entries.filter(
    ({ block }) =>
      block.type === 'text' && (isSystem || dialect.isReminder(textOf(block))) && dialect.isPassing(textOf(block)),
  );
  // After an answer something has to stay, or the next reply would run into it.
  return round.calls.length > 0 || isSystem || passing.length < turn.entries.length ? passing : [];
}

/** A report's opening stays in view, and so do the calls from which the task list is made up. */
function fitsRecord(round: Round, answers: readonly Entry[], rules: FoldRules): boolean {
  const fits = (call: ToolCall): boolean => {
    const { action } = call;
    if (staysWhole(call, rules) || holdsNotice(call) || action.kind === 'subagent') return false;
    return action.kind !== 'tasks' || action.isWholeList;
  };
  return (
    goesAsFarAs(rules, 'calls') &&
    round.calls.length > 0 &&
    round.calls.every(fits) &&
    answers.length === round.calls.length &&
    !round.answers.some(extraFieldsOf) &&
    round.reply.every(({ block }) => block.type === 'text' || block.type === 'tool_use' || isThinking(block))
  );
}

/** The round in its place, with a stub for each foldable block that is not `kept`. Adds what it saves to `saved`. */
export function foldInPlace(
  round: Round,
  kept: ReadonlySet<Entry>,
  rules: FoldRules,
  saved: SavedFile[],
): HeadMessage[] {
  const { foldable, dropped } = sortRound(round, rules);
  return messagesOf(round, (entry) => {
    const found = foldable.get(entry);
    if (dropped.has(entry)) return undefined;
    if (!found || kept.has(entry)) return entry.position;
    const file = textFileOf(entry);
    saved.push(file, ...mediaFilesOf(entry));
    return withText(entry.block, stubText(entry, found.call, file.name, rules));
  });
}

/** The round's messages, with each block as `pieceOf` has it. A message that is left empty goes. */
export function messagesOf(round: Round, pieceOf: (entry: Entry) => Piece | undefined): HeadMessage[] {
  const piecesOf = (entries: readonly Entry[]): Piece[] => entries.flatMap((entry) => pieceOf(entry) ?? []);
  const messages: HeadMessage[] = [
    { role: 'assistant', pieces: piecesOf(round.reply) },
    ...round.answers.map((turn) => ({
      role: turn.source.role,
      pieces: piecesOf(turn.entries),
      fields: extraFieldsOf(turn),
    })),
  ];
  return messages.filter(({ pieces, fields }) => pieces.length > 0 || fields);
}
