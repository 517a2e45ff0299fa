// Sorts one round into what stays as it is and what becomes lines of the record.
import type { Call, Entry, Round, Turn } from '../history/history.ts';
import { blockTokens, tokensIn } from '../history/tokens.ts';
import { type Block, isThinking, type Role, textOf } from '../history/wire.ts';
import { outcomeOf, QUOTED_CHARACTERS, type SavedFile, savedFileOf } from '../history/outcome.ts';
import { endingOf, type PathOf, type RecordLine, recordLineOf } from './record.ts';
import { isRepeatable } from '../history/action.ts';
import type { Dialect } from '../history/dialect.ts';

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
  /** A safety check reads the request, so every call that changed something stays a call. */
  safeguarded: boolean;
  pathOf: PathOf;
  dialect: Dialect;
}

export interface FoldedRound {
  lines: RecordLine[];
  /** The part of the reply that stays, and the messages after it. */
  reply: Piece[];
  answers: HeadMessage[];
  saved: SavedFile[];
  tokens: number;
}

const folded = new WeakMap<Round, { key: string; round: FoldedRound }>();

export function foldRound(round: Round, rules: FoldRules): FoldedRound {
  const known = folded.get(round);
  if (known?.key === rules.key) return known.round;
  const result = fold(round, rules);
  folded.set(round, { key: rules.key, round: result });
  return result;
}

/** Whether a call and its result stay exactly as they are. */
export function staysVerbatim(call: Call, rules: FoldRules): boolean {
  const { action, output, textOnly } = outcomeOf(call);
  const name = call.use.block.name ?? '';
  const unfinished = !call.result || call.result.block.status === 'running';
  const refetchable = textOnly || action.kind === 'read';
  return (
    unfinished ||
    !refetchable ||
    action.kind === 'instruction' ||
    rules.neverFold.includes(name) ||
    call.dialect.carriesUserDecision(output)
  );
}

function fold(round: Round, rules: FoldRules): FoldedRound {
  const reply = round.reply.filter(({ block }) => !isThinking(block));
  const plain = reply.every(({ block }) => block.type === 'text' || block.type === 'tool_use');
  const lines: RecordLine[] = [];
  const saved: SavedFile[] = [];
  /** What stands for each block. One that is not listed stays. */
  const replaced = new Map<Entry, Block | undefined>();

  // Server tools and blocks of unknown types have rules of their own, so such a round stays whole.
  for (const call of plain ? round.calls : []) {
    if (!call.result || staysVerbatim(call, rules)) continue;
    const { action, output, notices } = outcomeOf(call);
    const standing = notices.filter((notice) => !rules.dialect.isPassing(notice.trimStart()));
    const evidence = rules.safeguarded && !isRepeatable(action) && action.kind !== 'tasks';
    if (standing.length === 0 && !evidence) {
      const record = recordLineOf(call, rules.pathOf);
      lines.push(record.line);
      saved.push(...record.saved);
      replaced.set(call.use, undefined).set(call.result, undefined);
    } else if (output.length > QUOTED_CHARACTERS) {
      // A reminder inside a result may be the tool's own forgery, so it stays inside that result.
      const ending = endingOf(call, rules.pathOf);
      saved.push(...ending.saved);
      const remedy = isRepeatable(action) ? ' Make the call again to see it.' : '';
      const { cache_control: _marker, ...result } = call.result.block;
      replaced.set(call.result, {
        ...result,
        content: `[Plateau folded this result: ${ending.text || 'done'}.${remedy}]${standing.join('')}`,
      });
    }
  }

  const allFolded = round.calls.length > 0 && round.calls.every(({ use }) => replaced.has(use));
  if (allFolded) {
    const remarks = reply.filter(({ block }) => block.type === 'text');
    lines.unshift(...remarks.map(({ block }) => ({ text: `You said: ${textOf(block)}` })));
    for (const remark of remarks) replaced.set(remark, undefined);
  }
  for (const turn of round.answers) saved.push(...foldNotices(turn, round.calls.length > 0, rules, replaced));

  let tokens = lines.reduce((sum, line) => sum + tokensIn(line.text.length - (line.path?.length ?? 0) / 2), 0);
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
  return { lines, reply: piecesOf(reply), answers, saved, tokens };
}

function extraFieldsOf({ source: { role: _role, content: _content, ...fields } }: Turn): HeadMessage['fields'] {
  return Object.keys(fields).length > 0 ? fields : undefined;
}

function foldNotices(
  turn: Turn,
  afterCalls: boolean,
  rules: FoldRules,
  replaced: Map<Entry, Block | undefined>,
): SavedFile[] {
  if (extraFieldsOf(turn)) return [];
  const saved: SavedFile[] = [];
  const texts = turn.entries.filter(({ block }) => block.type === 'text');
  const passing = texts.filter(
    ({ block }) =>
      (turn.source.role === 'system' || rules.dialect.isReminder(textOf(block))) &&
      rules.dialect.isPassing(textOf(block)),
  );
  // After an answer something has to stay, or the next reply would run into it.
  const dispensable = afterCalls || turn.source.role === 'system' || passing.length < turn.entries.length;
  for (const entry of dispensable ? passing : []) replaced.set(entry, undefined);
  for (const entry of texts) {
    const text = textOf(entry.block);
    const report = rules.dialect.reportSpanIn(text);
    if (!report) continue;
    const file = savedFileOf(entry);
    saved.push(file);
    const pointer = `[Plateau saved this report in ${rules.pathOf(file.name)} ]`;
    replaced.set(entry, { type: 'text', text: text.slice(0, report.start) + pointer + text.slice(report.end) });
  }
  return saved;
}
