// The files and outputs that compete for a place in the world.
import { resultOf, shortened } from '../history/result.ts';
import { tokensIn } from '../history/tokens.ts';
import type { FileState, Run } from './file-state.ts';
import { collectNames, type Name } from './names.ts';
import { type Unit, unitsOfFile, unitsOfOutput } from './units.ts';
import type { Output } from './world.ts';

interface Divided {
  runs: readonly Run[];
  units: readonly Unit[];
  tokens: number;
}

/** Why a source stays whatever the models of need say. */
export interface Claim {
  /** Lines shown or written since this round stay, on top of the budget. */
  pinnedSince: number | undefined;
  /** The user pointed at it. */
  isBrief: boolean;
}

interface Common extends Divided, Claim {
  /** The round in which it was last read, edited or produced. */
  touched: number;
  /** Each declaration with its line number. */
  outline: { rows: readonly { unit: Unit; text: string }[]; names: readonly Name[]; tokens: number };
  /** It is shown whole or not at all. */
  indivisible: boolean;
}

export type Source =
  (Common & { kind: 'file'; path: string; state: FileState }) | (Common & { kind: Output['kind']; output: Output });

/** An excerpt of something this small would save less than its marks cost. */
const SMALL_TOKENS = 400;
const OUTLINE_ROW_CHARACTERS = 90;

const dividedRuns = new WeakMap<Run['lines'], { first: number; units: Unit[] }>();
const dividedOutputs = new WeakMap<Output, Divided>();

export function tokensOfUnits(units: readonly Unit[]): number {
  return units.reduce((sum, unit) => sum + unit.tokens, 0);
}

export function divideFile({ runs }: FileState): Divided {
  const units = runs.flatMap((run) => {
    let part = dividedRuns.get(run.lines);
    if (part?.first !== run.first) part = { first: run.first, units: unitsOfFile(run) };
    dividedRuns.set(run.lines, part);
    return part.units;
  });
  return { runs, units, tokens: tokensOfUnits(units) };
}

export function divideOutput(output: Output): Divided {
  const known = dividedOutputs.get(output);
  if (known) return known;
  const lines = output.text.split('\n').map((text) => ({ text, round: output.round, written: false }));
  const run = { first: 1, lines };
  const units = unitsOfOutput(run, shapeOf(output));
  const divided = { runs: [run], units, tokens: tokensOfUnits(units) };
  dividedOutputs.set(output, divided);
  return divided;
}

function shapeOf({ call, kind }: Output): 'matches' | 'log' | 'text' {
  const action = call && resultOf(call).action;
  if (action?.kind === 'search') return 'matches';
  if (action?.kind !== 'command' || kind === 'brief') return 'text';
  if (action.searchesOnly) return 'matches';
  return action.printsFiles ? 'text' : 'log';
}

function outlineOf(units: readonly Unit[]): Common['outline'] {
  const rows = units.flatMap((unit) => {
    const declared = unit.title && shortened(unit.title.text.replace(/ ?[{:]$/, ''), OUTLINE_ROW_CHARACTERS);
    return declared ? { unit, text: `line ${unit.title?.number}: ${declared}` } : [];
  });
  const text = rows.map((row) => row.text).join('\n');
  return { rows, names: [...collectNames(text, new Set())], tokens: tokensIn(text.length) };
}

export function fileSource(path: string, state: FileState, ranged: boolean, claim: Claim): Source {
  const divided = divideFile(state);
  const indivisible = !ranged || divided.tokens <= SMALL_TOKENS;
  const outline = outlineOf(indivisible ? [] : divided.units);
  return { ...divided, ...claim, kind: 'file', path, state, outline, touched: state.touched, indivisible };
}

export function outputSource(output: Output, claim: Claim): Source {
  const divided = divideOutput(output);
  const indivisible = divided.tokens <= SMALL_TOKENS;
  return {
    ...divided,
    ...claim,
    kind: output.kind,
    output,
    outline: outlineOf([]),
    touched: output.round,
    indivisible,
  };
}
