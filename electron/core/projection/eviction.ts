// Chooses what the world holds: whatever is likeliest to be needed for each token that it costs.
import { PAIR_TOKENS } from '../history/tokens.ts';
import type { Work } from '../work.ts';
import type { Name } from './names.ts';
import { chanceOfName, chanceOfQuote, type Moment, nameFeatures, survey } from './need.ts';
import type { Passage } from './passages.ts';
import type { Source } from './sources.ts';

export interface Budget {
  /** A passage earns its place if it is expected to meet this many needs for each thousand tokens. */
  worth: number;
  /** The world is filled to `least` tokens even with what does not earn its place, and never past `most`. */
  least: number;
  most: number;
  /** Pins come on top of those, up to this many tokens. */
  pinned: number;
}

export interface Selection {
  /** The line numbers to show of each source that has any. */
  shown: Map<Source, Set<number>>;
  /** How many needs are expected to go unmet because of what is left out, each weighed by what it would cost. */
  risk: number;
}

interface Candidate {
  source: Source;
  passages: readonly Passage[];
  names: readonly Name[];
  tokens: number;
  /** Its worth apart from its names. */
  own: number;
}

/** The call, its path and its closing note. */
const ENTRY_TOKENS = PAIR_TOKENS + 50;
/** With this much of a source chosen, the rest costs too little to make the agent work from an excerpt. */
const NEARLY_WHOLE = 0.75;
/**
 * A model reads more than it quotes. These stay whole for so many rounds whatever the models of need say: a report
 * because it cannot be had again, a failed check because it is what the agent is working on.
 */
const WHOLE_FOR_ROUNDS = { report: 12, failedCheck: 4 };
/** Files edited within so many rounds come whole, as far as they fit in this share of the smallest world. */
const EDITED_ROUNDS = 20;
const EDITED_SHARE = 0.6;
/** How far the lines that declare what is shown may take the world past its budget. */
const WITH_DECLARATIONS = 1.15;
/** The bar is lowered in steps, so that the best passage for a name is taken before a worse one can be. */
const STEPS = [16, 4, 2, 1];
const FILLING_STEPS = [1 / 3, 1 / 10, 1 / 100, 0];
const NAMES_A_STEP = 1000;

/** In tokens written: the extra round itself, and what it brings back. */
const REFETCH = { round: 6000, usual: 4000, largest: 20_000 };

export function* selectWorld(
  sources: readonly Source[],
  visible: ReadonlySet<Name>,
  moment: Moment,
  budget: Budget,
): Work<Selection> {
  const { names, quotes } = yield* survey(sources, visible, moment);
  const wanted = new Map<Name, number>();
  for (const [name, sighting] of names) {
    wanted.set(name, chanceOfName(nameFeatures(name, sighting, moment)) * weightOf(sighting.source));
    if (wanted.size % NAMES_A_STEP === 0) yield;
  }
  const quoted = new Map(
    quotes.map(({ passage, features, source }) => [
      passage,
      chanceOfQuote(features) * (passage.written >= 0 ? 1 : weightOf(source)),
    ]),
  );

  yield;

  const shown = new Map<Source, Set<number>>();
  const costOf = ({ source, tokens }: Candidate): number => tokens + (shown.has(source) ? 0 : ENTRY_TOKENS);
  const worthOf = (candidate: Candidate): number => {
    let value = candidate.own;
    for (const name of candidate.names) value += wanted.get(name) ?? 0;
    // A source's first passage opens it for the others, so it bears only part of the entry.
    const tokens = (candidate.tokens + costOf(candidate)) / 2;
    return (1000 * value) / tokens;
  };
  const take = (candidate: Candidate): number => {
    const cost = costOf(candidate);
    const lines = shown.get(candidate.source) ?? new Set<number>();
    shown.set(candidate.source, lines);
    for (const passage of candidate.passages) {
      for (let line = passage.from; line < passage.to; line++) lines.add(line);
      quoted.delete(passage);
    }
    for (const name of candidate.names) wanted.delete(name);
    return cost;
  };
  const isShown = ({ source, passages }: Candidate): boolean => {
    const lines = shown.get(source);
    return lines !== undefined && passages.every(({ from, to }) => lines.has(from) && lines.has(to - 1));
  };
  const candidateOf = (source: Source, passages: readonly Passage[]): Candidate => ({
    source,
    passages,
    names:
      passages.length === 1 ? (passages[0]?.names ?? []) : [...new Set(passages.flatMap((passage) => passage.names))],
    tokens: passages.reduce((sum, passage) => sum + passage.tokens, 0),
    own: passages.reduce((sum, passage) => sum + (quoted.get(passage) ?? 0), 0),
  });

  const newestFirst = sources.toSorted((a, b) => b.touched - a.touched);
  let pinned = 0;
  for (const source of newestFirst) {
    const since = source.pinnedSince ?? Number.POSITIVE_INFINITY;
    const pin = candidateOf(
      source,
      source.paragraphs.filter((passage) => passage.round >= since),
    );
    if (pin.tokens > 0 && pinned + costOf(pin) <= budget.pinned) pinned += take(pin);
  }

  let spent = 0;
  const takeWithin = (limit: number, candidate: Candidate): void => {
    if (spent + costOf(candidate) <= limit && !isShown(candidate)) spent += take(candidate);
  };
  for (const source of newestFirst.filter((each) => staysWhole(each, moment))) {
    takeWithin(budget.most / 2, candidateOf(source, source.paragraphs));
  }

  for (const source of newestFirst.filter((each) => isBeingEdited(each, moment))) {
    takeWithin(budget.least * EDITED_SHARE, candidateOf(source, source.paragraphs));
  }

  yield;
  const ranked = sources
    .flatMap((source) =>
      source.indivisible
        ? [candidateOf(source, source.paragraphs)]
        : [...source.paragraphs, ...source.outline].map((passage) => candidateOf(source, [passage])),
    )
    .map((candidate) => ({ candidate, worth: worthOf(candidate) }))
    .sort((a, b) => b.worth - a.worth || b.candidate.source.touched - a.candidate.source.touched);
  yield;
  const sweep = (bar: number, limit: number): void => {
    for (const { candidate, worth } of ranked) {
      if (worth * 2 < bar || spent >= limit) return;
      if (worthOf(candidate) >= bar) takeWithin(limit, candidate);
    }
  };
  for (const step of STEPS) sweep(step * budget.worth, budget.most);
  yield;
  for (const step of FILLING_STEPS) sweep(step * budget.worth, budget.least);

  for (const [source, lines] of shown) {
    const rest = candidateOf(
      source,
      source.paragraphs.filter(({ from, to }) => !lines.has(from) || !lines.has(to - 1)),
    );
    if (rest.tokens > 0 && rest.tokens <= source.tokens * (1 - NEARLY_WHOLE)) takeWithin(budget.most, rest);
  }
  // A fragment of a function means little without the line that declares it.
  for (const [source, lines] of shown) {
    const starts = source.paragraphs.filter(({ from }) => lines.has(from) && !lines.has(from - 1));
    for (const declaration of starts.map(({ from }) => source.outline.findLast((line) => line.from <= from))) {
      if (declaration) takeWithin(budget.most * WITH_DECLARATIONS, candidateOf(source, [declaration]));
    }
  }
  let risk = 0;
  for (const chance of [...wanted.values(), ...quoted.values()]) risk += chance;
  return { shown, risk };
}

/** What fetching the source again costs, as a share of the usual refetch. */
function weightOf({ tokens }: Source): number {
  return (REFETCH.round + Math.min(tokens, REFETCH.largest)) / (REFETCH.round + REFETCH.usual);
}

function isBeingEdited(source: Source, moment: Moment): boolean {
  return source.kind === 'file' && source.state.edits > 0 && moment.round - source.touched <= EDITED_ROUNDS;
}

function staysWhole(source: Source, moment: Moment): boolean {
  const age = moment.round - source.touched;
  if (source.kind === 'report') return age <= WHOLE_FOR_ROUNDS.report;
  return source.kind === 'check' && source.output.failed && age <= WHOLE_FOR_ROUNDS.failedCheck;
}
