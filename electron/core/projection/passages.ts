// Divides a file or an output into the pieces that the world keeps or leaves out.
import { tokensIn } from '../history/tokens.ts';
import type { Run } from './file-state.ts';
import { collectNames, type Name } from './names.ts';

export interface Passage {
  /** Line numbers: the first, and the one after the last. */
  from: number;
  to: number;
  tokens: number;
  names: readonly Name[];
  /** The newest round that showed or wrote one of its lines, and the newest that wrote one (or -1). */
  round: number;
  written: number;
}

const LINE_NUMBER_CHARACTERS = 5;
const DECLARATION =
  /^\s{0,4}(export|public|private|protected|internal|static|async|pub|func|function|def|class|interface|type|struct|enum|impl|trait|fn|module)\b|^(const|var|let|#{1,3}) /;

export const FILE_PASSAGE_LINES = { least: 3, most: 14 };
export const OUTPUT_PASSAGE_LINES = { least: 1, most: 3 };

function passageOf(run: Run, start: number, end: number): Passage {
  const names = new Set<Name>();
  let [characters, round, written] = [0, -1, -1];
  for (const line of run.lines.slice(start, end)) {
    characters += line.text.length + LINE_NUMBER_CHARACTERS;
    round = Math.max(round, line.round);
    if (line.written) written = Math.max(written, line.round);
    collectNames(line.text, names);
  }
  return {
    from: run.first + start,
    to: run.first + end,
    tokens: tokensIn(characters),
    names: [...names],
    round,
    written,
  };
}

/** Paragraphs, in order. */
export function paragraphsOf(run: Run, lines: { least: number; most: number }): Passage[] {
  const passages: Passage[] = [];
  let start = 0;
  run.lines.forEach((line, index) => {
    const length = index + 1 - start;
    if (index === run.lines.length - 1 || length >= lines.most || (length >= lines.least && line.text.trim() === '')) {
      passages.push(passageOf(run, start, index + 1));
      start = index + 1;
    }
  });
  return passages;
}

/** Each declaration, as a passage of one line. */
export function outlineOf(run: Run): Passage[] {
  return run.lines.flatMap((line, index) => (DECLARATION.test(line.text) ? passageOf(run, index, index + 1) : []));
}
