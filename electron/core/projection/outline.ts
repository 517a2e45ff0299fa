// The shape and size of a checkpoint, with none of its text. That is cheap enough to work out on every call.
import { anchorAt, digestOf, type Entry, type Round } from '../history/history.ts';
import { PAIR_TOKENS, tokensIn } from '../history/tokens.ts';
import { stayingIn } from './archive.ts';
import { sortRound } from './fold.ts';
import type { Choice, Stretch } from './keep.ts';
import { recordHeading } from './record.ts';
import { ANY_NAME } from './saved.ts';

/** One round in its place, or a run of rounds as a record. */
export interface Part {
  rounds: Round[];
  isRecord: boolean;
  tokens: number;
}

export interface Outline {
  /** Of the rounds that follow the archive, in order. */
  parts: Part[];
  tokens: number;
  /** The rounds that the next checkpoint should fold just as this one does, so that the cache can keep them. */
  stableRounds: number;
  stableTokens: number;
}

/** A record is closed at this many rounds, so that a long run does not change at every checkpoint. */
export const PAGE_ROUNDS = 40;
const ARCHIVE_POINTER_CHARACTERS = 300;

const archivedTokens = new WeakMap<Round, number>();

/** The archive grows for ever, so the sum is remembered by its last round. */
function tokensOfArchive({ history, rules, archived }: Stretch): number {
  const last = history.rounds[archived - 1];
  if (!last) return 0;
  const staying = (): Entry[] => history.rounds.slice(0, archived).flatMap((round) => [...stayingIn(round, rules)]);
  const tokens = archivedTokens.get(last) ?? staying().reduce((sum, entry) => sum + entry.tokens, 0);
  archivedTokens.set(last, tokens);
  return tokens + PAIR_TOKENS + tokensIn(ARCHIVE_POINTER_CHARACTERS + 2 * rules.folder.length);
}

export function outlineOf(stretch: Stretch, { kept, changesFrom }: Choice): Outline {
  const { history, rules } = stretch;
  const pageTokens = PAIR_TOKENS + tokensIn(recordHeading(ANY_NAME).length + rules.folder.length + 2 * ANY_NAME.length);
  const keptIn = Map.groupBy(kept, ({ message }) => message);
  const parts: Part[] = [];
  let run: Round[] = [];

  function place(round: Round, whole: readonly Entry[] = []): void {
    const { tokens, foldable } = sortRound(round, rules);
    const more = whole.reduce((sum, entry) => sum + (foldable.get(entry)?.gain ?? 0), 0);
    parts.push({ rounds: [round], isRecord: false, tokens: tokens + more });
  }
  /** A record has a cost of its own, which a short run may not repay. */
  function closeRun(): void {
    const sum = (rounds: Round[], size: 'tokens' | 'tokensInRecord'): number =>
      rounds.reduce((total, round) => total + (sortRound(round, rules)[size] ?? 0), 0);
    const tokens = pageTokens + sum(shownOf(run), 'tokensInRecord');
    if (tokens < sum(run, 'tokens')) parts.push({ rounds: run, isRecord: true, tokens });
    else for (const round of run) place(round);
    run = [];
  }

  let stable = { parts: 0, rounds: stretch.archived };
  for (const round of history.rounds.slice(stretch.archived, stretch.rounds)) {
    const whole = round.answers.flatMap(({ index }) => keptIn.get(index) ?? []);
    const fits = whole.length === 0 && sortRound(round, rules).tokensInRecord !== undefined;
    if (fits) run.push(round);
    if (fits && (run.length < PAGE_ROUNDS || rules.depth === 'records')) continue;
    if (run.length > 0) closeRun();
    if (!fits) place(round, whole);
    if (round.index < changesFrom) stable = { parts: parts.length, rounds: round.index + 1 };
  }
  if (run.length > 0) closeRun();

  const total = (some: Part[]): number => some.reduce((sum, { tokens }) => sum + tokens, tokensOfArchive(stretch));
  return {
    parts,
    tokens: total(parts),
    stableRounds: stable.rounds,
    stableTokens: total(parts.slice(0, stable.parts)),
  };
}

/** The rounds on a record's newest page, which is the one that a request shows. */
export function shownOf(run: readonly Round[]): Round[] {
  return run.slice(Math.floor((run.length - 1) / PAGE_ROUNDS) * PAGE_ROUNDS);
}

/** The same for two checkpoints that fold their first `rounds` alike. */
export function keyOfStart({ history, rules, archived }: Stretch, { kept }: Choice, rounds: number): string {
  const end = history.rounds[rounds]?.start ?? 0;
  const positions = [...kept].flatMap(({ position }) => (position < end ? position : [])).sort((a, b) => a - b);
  return digestOf([anchorAt(history, end), rules.key, archived, ...positions].join());
}
