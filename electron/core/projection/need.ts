// The chance that the agent will need something before the next checkpoint: two logistic models, one for writing a
// name and one for quoting a unit in an edit. test/bench/learn-need.ts fits their weights.
import type { Work } from '../work.ts';
import { hasDigit, type Name } from './names.ts';
import weights from './need-weights.json' with { type: 'json' };
import type { Unit } from './units.ts';
import type { Source } from './sources.ts';
import type { NameUse } from './world.ts';

/** The point at which a checkpoint is made. */
export interface Moment {
  round: number;
  /** The user has just written. */
  newPrompt: boolean;
  names: ReadonlyMap<Name, NameUse>;
  /** The names that the agent has lately written: what it is working on. */
  hot: ReadonlySet<Name>;
}

/** Where a name stands among the sources. */
export interface Sighting {
  /** The most recently used source that holds it. */
  source: Source;
  sources: number;
  units: number;
  declared: boolean;
  /** The most that any unit holding it has in common with what the agent is working on. */
  heat: number;
  /** Whether the agent wrote a unit that holds it, and the least age of such units, as a logarithm. */
  written: number;
  age: number;
}

const flag = Number;
const age = (moment: Moment, round: number): number => Math.log1p(Math.max(0, moment.round - round));

function heatOf(unit: Unit, moment: Moment): number {
  let hot = 0;
  for (const name of unit.names) if (moment.hot.has(name)) hot++;
  return hot / (unit.names.length + 1);
}

export function nameFeatures(name: Name, sighting: Sighting, moment: Moment): number[] {
  const { said = 0, lastSaid = 0 } = moment.names.get(name) ?? {};
  const { source } = sighting;
  return [
    1,
    flag(said > 0),
    Math.log1p(said),
    said > 0 ? age(moment, lastSaid) : 0,
    age(moment, source.touched),
    Math.log(source.tokens / 1000),
    Math.log(sighting.sources),
    Math.log(sighting.units),
    flag(sighting.declared),
    sighting.heat,
    flag(source.kind === 'file' && source.state.edits > 0),
    flag(source.kind === 'file'),
    flag(source.kind === 'report'),
    flag(source.kind === 'check'),
    flag(source.kind === 'edit'),
    sighting.written,
    sighting.age,
    flag(moment.newPrompt),
    flag(hasDigit(name)),
    Math.log1p(moment.round),
  ];
}

/** `distance` counts the units between this one and the nearest that the agent has written. */
function quoteFeatures(unit: Unit, source: Source, distance: number, heat: number, moment: Moment): number[] {
  const edits = source.kind === 'file' ? source.state.edits : 0;
  return [
    1,
    age(moment, source.touched),
    age(moment, unit.round),
    flag(edits > 0),
    Math.log1p(edits),
    flag(unit.written >= 0),
    unit.written >= 0 ? age(moment, unit.written) : 0,
    1 / (1 + distance),
    Math.log(source.units.length),
    Math.log(unit.tokens / 100),
    heat,
    flag(unit.from === 1),
    flag(moment.newPrompt),
  ];
}

function chance(model: readonly number[], features: readonly number[]): number {
  let sum = 0;
  for (let index = 0; index < features.length; index++) sum += (model[index] ?? 0) * (features[index] ?? 0);
  return 1 / (1 + Math.exp(-sum));
}

export function chanceOfName(features: readonly number[]): number {
  return chance(weights.name, features);
}

export function chanceOfQuote(features: readonly number[]): number {
  return chance(weights.quote, features);
}

/** What the models are asked about one set of sources. Names in `visible` are in view already. */
export interface Survey {
  names: Map<Name, Sighting>;
  quotes: { source: Source; unit: Unit; features: number[] }[];
}

export function* survey(sources: readonly Source[], visible: ReadonlySet<Name>, moment: Moment): Work<Survey> {
  const names = new Map<Name, Sighting & { last: Source }>();
  const quotes: Survey['quotes'] = [];
  for (const source of sources.toSorted((a, b) => b.touched - a.touched)) {
    const distances = distancesToWritten(source.units);
    source.units.forEach((unit, index) => {
      const heat = heatOf(unit, moment);
      const [written, unitAge] = [flag(unit.written >= 0), age(moment, unit.round)];
      if (source.kind === 'file')
        quotes.push({ source, unit, features: quoteFeatures(unit, source, distances[index] ?? 0, heat, moment) });
      for (const name of unit.names) {
        if (visible.has(name)) continue;
        const sighting = names.get(name);
        if (!sighting)
          names.set(name, {
            source,
            last: source,
            sources: 1,
            units: 1,
            declared: false,
            heat,
            written,
            age: unitAge,
          });
        else {
          if (sighting.last !== source) sighting.sources++;
          sighting.last = source;
          sighting.units++;
          sighting.heat = Math.max(sighting.heat, heat);
          sighting.written = Math.max(sighting.written, written);
          sighting.age = Math.min(sighting.age, unitAge);
        }
      }
    });
    for (const name of source.outline.names) {
      const sighting = names.get(name);
      if (sighting) sighting.declared = true;
    }
    yield;
  }
  return { names, quotes };
}

function distancesToWritten(units: readonly Unit[]): number[] {
  const distances = units.map((unit) => (unit.written >= 0 ? 0 : Number.POSITIVE_INFINITY));
  const relax = (index: number, neighbour: number): void => {
    distances[index] = Math.min(distances[index] ?? 0, (distances[neighbour] ?? 0) + 1);
  };
  for (let index = 1; index < distances.length; index++) relax(index, index - 1);
  for (let index = distances.length - 2; index >= 0; index--) relax(index, index + 1);
  return distances;
}
