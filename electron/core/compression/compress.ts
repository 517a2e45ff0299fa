// Decides the form in which a round's new blocks are first sent.
import type { ToolCall, Entry, Round } from '../history/history.ts';
import { resultOf } from '../history/result.ts';
import { tokensIn } from '../history/tokens.ts';
import { blocksOf, textOf } from '../history/wire.ts';
import { REREAD_LINES, rereadLines } from './known-lines.ts';
import { compressOutput } from './output.ts';
import { pathsOf, questionOf } from '../history/action.ts';
import type { Dialect } from '../history/dialect.ts';

/** Another text for one block. Stored: a change to this shape needs a reader for the old one. */
export interface Rewrite {
  text: string;
  rules: Record<string, number>;
  label: string;
  /** The start of the original, for the inspector. */
  before: string;
}

export interface Proposal {
  entry: Entry;
  rewrite: Rewrite;
  /** It points at other text in view, so it holds only until the next checkpoint. */
  leans: boolean;
}

export interface View {
  dialect: Dialect;
  /** Up to and including the one in hand, and how many of them are folded. */
  rounds: readonly Round[];
  folded: number;
  /** The rewrite will be there for good, so it must not point at other text, which a checkpoint could fold. */
  isFinal?: boolean;
  /** Under any form, by this rule or by any. */
  wasRewritten(entry: Entry, rule?: string): boolean;
  exempt: readonly string[];
}

export const PREVIEW_CHARACTERS = 1500;
const REPEATED_REMINDER = 'repeated-reminder';
const LEAST_REMINDER_CHARACTERS = 250;
const QUOTED_OPENING_CHARACTERS = 40;
/** How far back a call counts as asked before. It bounds the work in a long session. */
const REMEMBERED_ROUNDS = 300;

export function compressRound(round: Round, view: View, wanted: (entry: Entry) => boolean): Proposal[] {
  const proposals: Proposal[] = [];
  const propose = (entry: Entry, label: string, text: string, rules: Rewrite['rules']): void => {
    const original = textOf(entry.block);
    if (text === original) return;
    const rewrite = { text, rules, label, before: original.slice(0, PREVIEW_CHARACTERS) };
    proposals.push({ entry, rewrite, leans: REPEATED_REMINDER in rules || REREAD_LINES in rules });
  };

  for (const call of round.calls) {
    const { result, use } = call;
    if (!result || !wanted(result) || blocksOf(result.block.content).length !== 1) continue;
    const { output, notices, textOnly, failed } = resultOf(call);
    if (!textOnly || failed || view.exempt.includes(use.block.name ?? '') || view.dialect.carriesUserDecision(output))
      continue;
    const shorter = compressOutput(call, () =>
      rereadLines(
        view.isFinal ? [] : earlierOnFile(call, view),
        (earlier) => wasShortened(earlier, view),
        view.dialect.listing,
      ),
    );
    const compressed = shorter && !asksAgain(call, view) ? shorter : undefined;
    const after = notices.map((notice) => shortenedReminder(notice, result, view)).join('');
    const rules = { ...compressed?.rules, ...creditFor(notices.join(''), after) };
    propose(result, view.dialect.labelOf(use.block), (compressed?.text ?? output) + after, rules);
  }
  for (const { entry, text } of standaloneNotices(round, view.dialect).filter((notice) => wanted(notice.entry))) {
    const shortened = shortenedReminder(text, entry, view);
    propose(entry, 'A reminder', shortened, creditFor(text, shortened));
  }
  return proposals;
}

/** The calls in view, in earlier rounds, on the file that this one names. */
function earlierOnFile(call: ToolCall, view: View): ToolCall[] {
  const pathOf = ({ action }: ToolCall): string | undefined =>
    action.kind === 'command' ? undefined : pathsOf(action)[0];
  const path = pathOf(call);
  return view.rounds.slice(view.folded, -1).flatMap((round) => round.calls.filter((each) => pathOf(each) === path));
}

function wasShortened({ result }: ToolCall, view: View): boolean {
  return result !== undefined && view.wasRewritten(result, REREAD_LINES);
}

/** Whether lines were left out of a read in view of the file that this call names. */
export function followsShortenedRead(call: ToolCall, view: View): boolean {
  return earlierOnFile(call, view).some((earlier) => wasShortened(earlier, view));
}

function creditFor(before: string, after: string): Rewrite['rules'] {
  return after.length < before.length ? { [REPEATED_REMINDER]: tokensIn(before.length - after.length) } : {};
}

/**
 * The agent wants what was left out: this very output has come before, or it repeats a call whose output was cut with
 * no edit in between. The rules for a file's lines see to that themselves.
 */
function asksAgain(call: ToolCall, view: View): boolean {
  const { action, output } = resultOf(call);
  if (action.kind === 'read' || action.kind === 'change') return false;
  const question = questionOf(call);
  let cutBefore = false;
  for (const earlier of view.rounds.slice(-REMEMBERED_ROUNDS).flatMap((round) => round.calls)) {
    if (earlier === call) break;
    const before = resultOf(earlier);
    if (before.output === output) return true;
    if (before.action.kind === 'change') cutBefore = false;
    else if (earlier.result && view.wasRewritten(earlier.result)) cutBefore ||= questionOf(earlier) === question;
  }
  return cutBefore;
}

function standaloneNotices(round: Round, dialect: Dialect): { entry: Entry; text: string }[] {
  return round.answers.flatMap(({ source, entries }) =>
    entries.flatMap((entry) => {
      const { text } = entry.block;
      return entry.block.type === 'text' && text && (source.role === 'system' || dialect.isReminder(text))
        ? { entry, text }
        : [];
    }),
  );
}

function shortenedReminder(notice: string, entry: Entry, view: View): string {
  if (!view.dialect.shortensRepeats) return notice;
  if (view.isFinal || notice.length < LEAST_REMINDER_CHARACTERS || view.dialect.carriesUserDecision(notice))
    return notice;
  // Inside a result it may be a file's own text, so only an earlier result can stand for it, and the other way about.
  const inView = view.rounds
    .slice(view.folded)
    .flatMap((round) =>
      entry.block.type === 'tool_result'
        ? round.calls.flatMap((call) =>
            call.result && call.result.position < entry.position ? resultOf(call).notices : [],
          )
        : standaloneNotices(round, view.dialect).flatMap((earlier) =>
            earlier.entry.position < entry.position ? earlier.text : [],
          ),
    );
  // The pointer means the nearest reminder with this opening, so that one has to be the same.
  const opening = openingOf(notice, view.dialect);
  if (inView.findLast((earlier) => openingOf(earlier, view.dialect) === opening) !== notice) return notice;
  const body = notice.trimStart();
  const pointer = `As in the last reminder that starts: ${opening}…`;
  return (
    notice.slice(0, notice.length - body.length) +
    (view.dialect.isReminder(body) ? view.dialect.reminder(pointer) : pointer)
  );
}

function openingOf(notice: string, dialect: Dialect): string {
  return dialect.unwrapped(notice.trimStart()).slice(0, QUOTED_OPENING_CHARACTERS).toWellFormed();
}
