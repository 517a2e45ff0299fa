// The files and outputs that compete for a place in the world.
import type { FileState, Run } from './file-state.ts';
import { FILE_PASSAGE_LINES, OUTPUT_PASSAGE_LINES, outlineOf, type Passage, paragraphsOf } from './passages.ts';
import type { Output } from './world.ts';

interface Divided {
  runs: readonly Run[];
  paragraphs: readonly Passage[];
  tokens: number;
}

interface Common extends Divided {
  /** The round in which it was last read, edited or produced. */
  touched: number;
  outline: readonly Passage[];
  /** It is shown whole or not at all. */
  indivisible: boolean;
  /** Lines shown or written since this round stay, whatever the budget. */
  pinnedSince: number | undefined;
}

export type Source =
  (Common & { kind: 'file'; path: string; state: FileState }) | (Common & { kind: Output['kind']; output: Output });

/** An excerpt of something this small would save less than its marks cost. */
const SMALL_TOKENS = 250;

const dividedRuns = new WeakMap<Run['lines'], { first: number; paragraphs: Passage[] }>();
const dividedOutputs = new WeakMap<Output, Divided>();

function total(passages: readonly Passage[]): number {
  return passages.reduce((sum, passage) => sum + passage.tokens, 0);
}

export function divideFile({ runs }: FileState): Divided {
  const parts = runs.map((run) => {
    let part = dividedRuns.get(run.lines);
    if (part?.first !== run.first) part = { first: run.first, paragraphs: paragraphsOf(run, FILE_PASSAGE_LINES) };
    dividedRuns.set(run.lines, part);
    return part;
  });
  const paragraphs = parts.flatMap((part) => part.paragraphs);
  return { runs, paragraphs, tokens: total(paragraphs) };
}

export function divideOutput(output: Output): Divided {
  const known = dividedOutputs.get(output);
  if (known) return known;
  const run = {
    first: 1,
    lines: output.text.split('\n').map((text) => ({ text, round: output.round, written: false })),
  };
  const paragraphs = paragraphsOf(
    run,
    output.kind === 'report' || output.kind === 'edit' ? FILE_PASSAGE_LINES : OUTPUT_PASSAGE_LINES,
  );
  const divided = { runs: [run], paragraphs, tokens: total(paragraphs) };
  dividedOutputs.set(output, divided);
  return divided;
}

export function fileSource(path: string, state: FileState, ranged: boolean, pinnedSince: number | undefined): Source {
  const divided = divideFile(state);
  return {
    ...divided,
    kind: 'file',
    path,
    state,
    outline: state.runs.flatMap(outlineOf),
    touched: state.touched,
    indivisible: !ranged || divided.tokens <= SMALL_TOKENS,
    pinnedSince,
  };
}

export function outputSource(output: Output, pinnedSince: number | undefined): Source {
  const divided = divideOutput(output);
  return {
    ...divided,
    kind: output.kind,
    output,
    outline: [],
    touched: output.round,
    indivisible: divided.tokens <= SMALL_TOKENS,
    pinnedSince,
  };
}
