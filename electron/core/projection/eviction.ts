// Chooses what the world holds. First comes what a reader wants: its own latest edits, the failure that it is working
// on, and what it was asked to follow. Then whatever is likeliest to be needed for each token that it costs.
import { PAIR_TOKENS } from '../history/tokens.ts';
import type { Work } from '../work.ts';
import type { Name } from './names.ts';
import { chanceOfName, chanceOfQuote, type Moment, nameFeatures, survey } from './need.ts';
import { type Source, tokensOfUnits } from './sources.ts';
import type { Unit } from './units.ts';

export interface Budget {
  /** A unit earns its place if it is expected to meet this many needs for each thousand tokens. */
  worth: number;
  /** The world is filled to `least` tokens even with what does not earn its place, and never past `most`. */
  least: number;
  most: number;
  /** Pins come on top of those, up to this many tokens. */
  pinned: number;
}

export interface Shown {
  units: Set<Unit>;
  hasOutline: boolean;
}

export interface Selection {
  shown: Map<Source, Shown>;
  /** Pinned, but past the room for pins. */
  unfit: Source[];
  /** How many needs are expected to go unmet because of what is left out, each weighed by what it would cost. */
  risk: number;
}

/** Some of a source's units or, with none, its outline. */
interface Candidate {
  source: Source;
  units: readonly Unit[];
  names: readonly Name[];
  tokens: number;
}

/** The call, its path and its closing note. */
const ENTRY_TOKENS = PAIR_TOKENS + 60;
/** With this much of a source chosen, the rest costs too little to make the agent work from an excerpt. */
const NEARLY_WHOLE = 0.75;
/** A report cannot be had again, and a failed check is what the agent is working on. They stay for so many rounds. */
const WHOLE_FOR_ROUNDS = { report: 12, failedCheck: 4, edit: 12 };
/** What the user pointed at comes on top of the budget, up to this many tokens. */
const BRIEF_TOKENS = 10_000;
/** An excerpt brings its file's outline along, if that is no longer than this. */
const OUTLINE_TOKENS = 700;
/** The bar is lowered in steps, so that the best unit for a name is taken before a worse one can be. */
const STEPS = [16, 4, 2, 1];
const FILLING_STEPS = [1 / 3, 1 / 10, 1 / 100, 0];
const NAMES_A_STEP = 1000;

/** In tokens written: the extra round itself, and what it brings back. */
const REFETCH = { round: 6000, usual: 4000, largest: 20_000 };

function candidateOf(source: Source, units: readonly Unit[]): Candidate {
  const names = units.length === 1 ? (units[0]?.names ?? []) : [...new Set(units.flatMap((unit) => unit.names))];
  return { source, units, names, tokens: tokensOfUnits(units) };
}

function outlineCandidate(source: Source): Candidate {
  return { source, units: [], names: source.outline.names, tokens: source.outline.tokens };
}

/** What has been chosen so far, and the needs that are still unmet. */
class Choice {
  readonly shown = new Map<Source, Shown>();
  readonly names = new Map<Name, number>();
  readonly quotes = new Map<Unit, number>();

  #costOf({ source, units, tokens }: Candidate): number {
    const shown = this.shown.get(source);
    if (!shown) return tokens + ENTRY_TOKENS;
    if (units.length === 0) return shown.hasOutline ? 0 : tokens;
    return tokens - tokensOfUnits(units.filter((unit) => shown.units.has(unit)));
  }

  worthOf(candidate: Candidate): number {
    let value = 0;
    for (const unit of candidate.units) value += this.quotes.get(unit) ?? 0;
    for (const name of candidate.names) value += this.names.get(name) ?? 0;
    // A source's first unit opens it for the others, so it bears only part of the entry.
    return (2000 * value) / (candidate.tokens + this.#costOf(candidate));
  }

  /** Gives what it cost: nothing where it does not fit in the room. */
  take(candidate: Candidate, room: number): number {
    const cost = this.#costOf(candidate);
    if (cost > room || candidate.tokens === 0) return 0;
    const shown = this.shown.get(candidate.source) ?? { units: new Set(), hasOutline: false };
    this.shown.set(candidate.source, shown);
    shown.hasOutline ||= candidate.units.length === 0;
    for (const unit of candidate.units) {
      shown.units.add(unit);
      this.quotes.delete(unit);
    }
    for (const name of candidate.names) this.names.delete(name);
    return cost;
  }
}

export function* selectWorld(
  sources: readonly Source[],
  visible: ReadonlySet<Name>,
  moment: Moment,
  budget: Budget,
): Work<Selection> {
  const choice = yield* needsIn(sources, visible, moment);
  const newestFirst = sources.toSorted((a, b) => b.touched - a.touched);
  const unfit = takeClaimed(choice, newestFirst, budget);

  let spent = 0;
  const takeWithin = (limit: number, candidate: Candidate): void =>
    void (spent += choice.take(candidate, limit - spent));
  for (const source of newestFirst) {
    const edited = source.units.filter(({ written }) => written >= Math.max(0, moment.round - WHOLE_FOR_ROUNDS.edit));
    for (const unit of edited.sort((a, b) => b.written - a.written))
      takeWithin(budget.least, candidateOf(source, source.indivisible ? source.units : [unit]));
  }
  for (const source of newestFirst.filter((each) => staysWhole(each, moment)))
    takeWithin(budget.least + budget.most / 2, candidateOf(source, source.units));
  yield;

  const ranked = sources
    .flatMap((source) =>
      source.indivisible
        ? [candidateOf(source, source.units)]
        : [...source.units.map((unit) => candidateOf(source, [unit])), outlineCandidate(source)],
    )
    .filter(({ tokens }) => tokens > 0)
    .map((candidate) => ({ candidate, worth: choice.worthOf(candidate) }))
    .sort((a, b) => b.worth - a.worth || b.candidate.source.touched - a.candidate.source.touched);
  yield;
  const sweep = (bar: number, limit: number): void => {
    for (const { candidate, worth } of ranked) {
      if (worth * 2 < bar || spent >= limit) return;
      if (choice.worthOf(candidate) >= bar) takeWithin(limit, candidate);
    }
  };
  for (const step of STEPS) sweep(step * budget.worth, budget.most);
  yield;
  for (const step of FILLING_STEPS) sweep(step * budget.worth, budget.least);

  for (const [source, { units }] of choice.shown) {
    if (tokensOfUnits([...units]) >= source.tokens * NEARLY_WHOLE)
      takeWithin(budget.most, candidateOf(source, source.units));
    if (units.size < source.units.length && source.outline.tokens <= OUTLINE_TOKENS)
      takeWithin(budget.most, outlineCandidate(source));
  }
  let risk = 0;
  for (const chance of [...choice.names.values(), ...choice.quotes.values()]) risk += chance;
  return { shown: choice.shown, unfit, risk };
}

function* needsIn(sources: readonly Source[], visible: ReadonlySet<Name>, moment: Moment): Work<Choice> {
  const { names, quotes } = yield* survey(sources, visible, moment);
  const choice = new Choice();
  for (const [name, sighting] of names) {
    choice.names.set(name, chanceOfName(nameFeatures(name, sighting, moment)) * weightOf(sighting.source));
    if (choice.names.size % NAMES_A_STEP === 0) yield;
  }
  for (const { unit, features, source } of quotes)
    choice.quotes.set(unit, chanceOfQuote(features) * (unit.written >= 0 ? 1 : weightOf(source)));
  yield;
  return choice;
}

/** Takes pins and briefs, each within its own room, and gives the pins that do not fit. */
function takeClaimed(choice: Choice, sources: readonly Source[], budget: Budget): Source[] {
  const room = { pins: budget.pinned, briefs: BRIEF_TOKENS };
  const unfit: Source[] = [];
  for (const source of sources) {
    const since = source.pinnedSince ?? Number.POSITIVE_INFINITY;
    const pinned = source.units.filter((unit) => unit.round >= since);
    room.pins -= choice.take(candidateOf(source, pinned), room.pins);
    if (pinned.length > 0 && !choice.shown.has(source)) unfit.push(source);
    // A brief that is too long is shown from its start, as far as it fits.
    for (const unit of source.isBrief ? source.units : []) {
      room.briefs -= choice.take(candidateOf(source, [unit]), room.briefs);
      if (!choice.shown.get(source)?.units.has(unit)) break;
    }
  }
  return unfit;
}

/** What fetching the source again costs, as a share of the usual refetch. */
function weightOf({ tokens }: Source): number {
  return (REFETCH.round + Math.min(tokens, REFETCH.largest)) / (REFETCH.round + REFETCH.usual);
}

function staysWhole(source: Source, moment: Moment): boolean {
  const age = moment.round - source.touched;
  if (source.kind === 'report') return age <= WHOLE_FOR_ROUNDS.report;
  return source.kind === 'check' && source.output.failed && age <= WHOLE_FOR_ROUNDS.failedCheck;
}
