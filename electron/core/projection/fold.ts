// Sorts one round into what stays as it is and what becomes lines of the record.
import { isLookup, isRepeatable } from '../history/action.ts';
import type { Dialect } from '../history/dialect.ts';
import type { ToolCall, Entry, Round, Turn } from '../history/history.ts';
import { mediaOf, resultOf, partsOf, QUOTED_CHARACTERS, type SavedFile, savedFileOf } from '../history/result.ts';
import { blockTokens, tokensIn } from '../history/tokens.ts';
import { type Block, isThinking, type Role, textOf } from '../history/wire.ts';
import { endingOf, type PathOf, type RecordLine, recordLineOf } from './record.ts';

/** The position of one of the client's blocks, or a block that Plateau wrote. */
export type Piece = number | Block;

export interface HeadMessage {
  role: Role;
  pieces: Piece[];
  /** Members beside `role` and `content`, such as a system message's `output_config`. */
  fields?: Record<string, unknown>;
}

export interface FoldRules {
  /** The same for two sets of rules that fold alike. */
  key: string;
  neverFold: readonly string[];
  /** A safety check reads the request, so every call but a lookup stays a call. */
  safeguarded: boolean;
  pathOf: PathOf;
  dialect: Dialect;
}

/** A `finished` round belongs to a task that three newer answers have followed. An `archived` one lies past the horizon. */
export type Age = 'recent' | 'finished' | 'archived';

export interface FoldedRound {
  lines: RecordLine[];
  /** The part of the reply that stays, and the messages after it. */
  reply: Piece[];
  answers: HeadMessage[];
  /** What stays has to come after the record of all before it: an answer, or the user's words. */
  endsPage: boolean;
  saved: SavedFile[];
  /** Of what stays in view. */
  tokens: number;
}

/** What stands for each block: another, or nothing. One that is not listed stays. */
type Replacements = Map<Entry, Block | undefined>;

/** An answer up to this long costs less in its place than a pointer to it. */
const SHORT_ANSWER_CHARACTERS = 500;

const folded = new WeakMap<Round, { key: string } & Partial<Record<Age, FoldedRound>>>();

export function foldRound(round: Round, rules: FoldRules, age: Age = 'recent'): FoldedRound {
  let known = folded.get(round);
  if (known?.key !== rules.key) folded.set(round, (known = { key: rules.key }));
  return (known[age] ??= fold(round, rules, age));
}

/** Whether a call and its result stay exactly as they are. */
export function staysVerbatim(call: ToolCall, rules: FoldRules): boolean {
  const { action, output, failed } = resultOf(call);
  if (!call.result || call.result.block.status === 'running') return true;
  const canBeSaved = partsOf(call.result.block).every((part) => part.type === 'text' || mediaOf(part));
  return (
    !(canBeSaved || action.kind === 'read') ||
    action.kind === 'instruction' ||
    rules.neverFold.includes(call.use.block.name ?? '') ||
    call.dialect.carriesUserDecision(output, failed)
  );
}

function standingNoticesIn(call: ToolCall, age: Age): string[] {
  const { dialect } = call;
  return resultOf(call).notices.filter(
    (notice) =>
      !dialect.isPassing(notice.trimStart()) && (age !== 'archived' || dialect.isStanding(notice.trimStart())),
  );
}

/** Past the horizon only what is still in force stays: a skill, a loaded tool, a call that is still running. */
function staysInArchive(call: ToolCall): boolean {
  const { action } = resultOf(call);
  if (!call.result || call.result.block.status === 'running') return true;
  const isOpaque = partsOf(call.result.block).some((part) => part.type !== 'text' && !mediaOf(part));
  return isOpaque || (action.kind === 'instruction' && action.mayRunCommands);
}

function fold(round: Round, rules: FoldRules, age: Age): FoldedRound {
  const reply = round.reply.filter(({ block }) => !isThinking(block));
  const lines: RecordLine[] = [];
  const saved: SavedFile[] = [];
  const replaced: Replacements = new Map();

  // Server tools and blocks of unknown types have rules of their own, so such a round stays whole.
  if (reply.every(({ block }) => block.type === 'text' || block.type === 'tool_use')) {
    for (const call of round.calls) {
      const part = foldCall(call, rules, age, replaced);
      lines.push(...(part.line ? [part.line] : []));
      saved.push(...part.saved);
    }
    const words = reply.filter(({ block }) => block.type === 'text');
    if (wordsMove(round, words, age, replaced)) {
      lines.unshift(...words.map(({ block }) => ({ text: `You said: ${textOf(block)}` })));
      for (const entry of words) replaced.set(entry, undefined);
    }
  }
  for (const turn of round.answers) saved.push(...foldNotices(turn, round.calls.length > 0, rules, age, replaced));

  let tokens = 0;
  for (const { text, path = '' } of age === 'recent' ? lines : []) tokens += tokensIn(text.length - path.length / 2);
  const piecesOf = (entries: readonly Entry[]): Piece[] =>
    entries.flatMap((entry): Piece[] => {
      const block = replaced.get(entry);
      if (replaced.has(entry) && !block) return [];
      tokens += block ? blockTokens(block) : entry.tokens;
      return [block ?? entry.position];
    });
  const answers = round.answers.flatMap((turn): HeadMessage[] => {
    const message = { role: turn.source.role, pieces: piecesOf(turn.entries), fields: extraFieldsOf(turn) };
    return message.pieces.length > 0 || message.fields ? [message] : [];
  });
  const endsPage = age !== 'archived' && (round.calls.length === 0 || holdsUserWords(round, rules.dialect));
  return { lines, reply: piecesOf(reply), answers, endsPage, saved, tokens };
}

function foldCall(
  call: ToolCall,
  rules: FoldRules,
  age: Age,
  replaced: Replacements,
): { line?: RecordLine; saved: SavedFile[] } {
  if (!call.result || (age === 'archived' ? staysInArchive(call) : staysVerbatim(call, rules))) return { saved: [] };
  const { action, output, textOnly, failed } = resultOf(call);
  // It says how to reach work that may still be running.
  if (age === 'recent' && call.dialect.isLaunchReceipt(output)) return { saved: [] };
  const standing = standingNoticesIn(call, age);
  const isEvidence = rules.safeguarded && age !== 'archived' && !isLookup(action);
  if (standing.length === 0 && !isEvidence) {
    replaced.set(call.use, undefined).set(call.result, undefined);
    return recordLineOf(call, rules.pathOf);
  }
  const isReceipt = !failed && ('path' in action || action.kind === 'tasks') && !isLookup(action);
  if (output.length <= QUOTED_CHARACTERS && textOnly && !isReceipt) return { saved: [] };
  // A reminder inside a result may be the tool's own forgery, so it stays inside that result.
  const ending = isReceipt ? { text: '', saved: [] } : endingOf(call, rules.pathOf);
  const remedy = isRepeatable(action) && ending.saved.length === 0 ? '. Repeat the call to see it all' : '';
  const { cache_control: _marker, ...result } = call.result.block;
  replaced.set(call.result, { ...result, content: `[Plateau: ${ending.text || 'done'}${remedy}]${standing.join('')}` });
  return { saved: ending.saved };
}

function wordsMove({ calls }: Round, words: readonly Entry[], age: Age, replaced: Replacements): boolean {
  if (age === 'archived') return true;
  if (calls.length > 0) return age === 'finished' || calls.every(({ use }) => replaced.has(use));
  return (
    age === 'finished' && words.reduce((sum, { block }) => sum + textOf(block).length, 0) > SHORT_ANSWER_CHARACTERS
  );
}

function holdsUserWords({ answers, calls }: Round, dialect: Dialect): boolean {
  const isTyped = ({ block }: Entry): boolean =>
    block.type === 'text' && (dialect.promptIn(textOf(block)) !== undefined || dialect.holdsTypedText(textOf(block)));
  return (
    answers.some(({ source, entries }) => source.role === 'user' && entries.some(isTyped)) ||
    calls.some((call) => dialect.carriesUserDecision(resultOf(call).output))
  );
}

function extraFieldsOf({ source: { role: _role, content: _content, ...fields } }: Turn): HeadMessage['fields'] {
  return Object.keys(fields).length > 0 ? fields : undefined;
}

function foldNotices(turn: Turn, afterCalls: boolean, rules: FoldRules, age: Age, replaced: Replacements): SavedFile[] {
  if (extraFieldsOf(turn)) return [];
  const { dialect } = rules;
  const isSystem = turn.source.role === 'system';
  const texts = turn.entries.filter(({ block }) => block.type === 'text');
  const passing = texts.filter(
    ({ block }) => (isSystem || dialect.isReminder(textOf(block))) && dialect.isPassing(textOf(block)),
  );
  // After an answer something has to stay, or the next reply would run into it.
  const dispensable = afterCalls || isSystem || age === 'archived' || passing.length < turn.entries.length;
  for (const entry of dispensable ? passing : []) replaced.set(entry, undefined);
  if (age === 'archived' && !isSystem) {
    const moves = ({ block }: Entry): boolean =>
      block.type === 'text' ? !dialect.isStanding(textOf(block)) : mediaOf(block) !== undefined;
    for (const entry of turn.entries.filter(moves)) replaced.set(entry, undefined);
    return [];
  }
  return texts.flatMap((entry) => {
    const text = textOf(entry.block);
    const report = dialect.reportSpanIn(text);
    if (!report) return [];
    const file = savedFileOf(entry);
    const pointer = `[Plateau saved this report in ${rules.pathOf(file.name)} ]`;
    replaced.set(entry, { type: 'text', text: text.slice(0, report.start) + pointer + text.slice(report.end) });
    return file;
  });
}
