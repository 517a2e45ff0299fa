// Divides a file or an output into what a reader can use by itself: a function, a diff hunk, a failing test. The world
// shows a unit whole or not at all. Indentation is the guide, as it holds for every language.
import { tokensIn } from '../history/tokens.ts';
import type { Run } from './file-state.ts';
import { collectNames, type Name } from './names.ts';

export interface Unit {
  /** Line numbers: the first, and the one after the last. */
  from: number;
  to: number;
  tokens: number;
  names: readonly Name[];
  /** The newest round that showed or wrote one of its lines, and the newest that wrote one (or -1). */
  round: number;
  written: number;
  /** What it means nothing without: its class's opening, or its hunk's file header. */
  header?: Unit;
  /** The line that declares it, for an outline. */
  title?: { number: number; text: string };
}

const LINE_NUMBER_CHARACTERS = 5;
/** Shorter stretches join the next. A small class stays in one piece, and a list of one-line declarations is divided. */
const LINES = { least: 3, declarations: 12, wholeClass: 40, searchMatches: 8 };

const DECLARATION =
  /^(export|public|private|protected|internal|static|async|pub|func|function|fun|fn|def|class|interface|type|struct|enum|impl|trait|module|const|var|let|describe|it|test)\b|^#{1,4} /;
const CONTAINER = /\b(class|impl|trait|module|mod|namespace|object|interface|extension|struct|enum|describe|suite)\b/;
const MEMBER =
  /^((pub(\(\w+\))?|async|public|private|protected|internal|static|override) )*(def|fn|func|fun|function|class|describe|it|test)\b|^(?!(if|for|while|switch|catch|return|else|with|await)\b)[\w#*<>[\], ?]+\((.*\).*\{|)$/;
const CONTINUES = /^([)\]}{]|(end|else|elif|except|finally|rescue|fi|done|esac)\b)/;
const LEADS_IN = /^(\/\/|\/\*|\*|#|@|--|\[\w)/;

function unitOf(run: Run, start: number, end: number, more?: Pick<Unit, 'header' | 'title'>): Unit {
  const names = new Set<Name>();
  let [characters, round, written] = [0, -1, -1];
  for (const line of run.lines.slice(start, end)) {
    characters += line.text.length + LINE_NUMBER_CHARACTERS;
    round = Math.max(round, line.round);
    if (line.written) written = Math.max(written, line.round);
    collectNames(line.text, names);
  }
  const [from, to] = [run.first + start, run.first + end];
  return { from, to, tokens: tokensIn(characters), names: [...names], round, written, ...more };
}

/** Each line's indentation. A blank line, and one inside a string of many lines, has none to go by. */
function indentsOf({ lines }: Run): number[] {
  let inString = false;
  return lines.map(({ text }) => {
    const indent = inString ? -1 : text.search(/\S/);
    if (inString || !LEADS_IN.test(text.trimStart())) inString = inString !== (text.split(/`|"""/).length % 2 === 0);
    return indent;
  });
}

export function unitsOfFile(run: Run): Unit[] {
  const indents = indentsOf(run);
  const code = (index: number): string => run.lines[index]?.text.slice(0, 300).trim() ?? '';
  const leastIndent = (from: number, to: number, above: number): number =>
    indents.slice(from, to).reduce((least, indent) => (indent > above ? Math.min(least, indent) : least), Infinity);

  /** Where units begin among these lines. Inside a block only a declaration begins one, with its comment. */
  function startsIn(from: number, to: number, depth: number): number[] {
    const starts = [from];
    for (let index = from + 1; index < to; index++) {
      if (indents[index] !== depth || CONTINUES.test(code(index))) continue;
      if (LEADS_IN.test(code(index)) || (depth > 0 && !MEMBER.test(code(index)))) continue;
      let start = index;
      while (start > from && LEADS_IN.test(code(start - 1)) && (indents[start - 1] ?? 0) <= depth + 1) start--;
      const isApart = depth > 0 || indents[start - 1] !== depth || CONTINUES.test(code(start - 1));
      const length = start - (starts.at(-1) ?? from);
      const endsList = length >= LINES.declarations && DECLARATION.test(code(index));
      if ((isApart && length >= LINES.least) || endsList) starts.push(start);
    }
    return starts;
  }

  function divide(from: number, to: number, depth: number, header?: Unit): Unit[] {
    return spansOf(startsIn(from, to, depth), to).flatMap(([start, end]) => {
      let first = start;
      const declares = (): boolean => indents[first] === depth && (depth > 0 ? MEMBER : DECLARATION).test(code(first));
      while (first < end && !declares()) first++;
      const title = first < end ? { number: run.first + first, text: code(first) } : undefined;
      const isClass = title && end - start > LINES.wholeClass && CONTAINER.test(title.text.split('(', 1).join());
      const inner = leastIndent(first, end, depth + 1);
      const members = isClass ? startsIn(start, end, Math.min(inner, leastIndent(first, end, depth)))[1] : undefined;
      if (members === undefined || members <= first) return unitOf(run, start, end, { header, title });
      const opening = unitOf(run, start, members, { header, title });
      return [opening, ...divide(members, end, indents[members] ?? inner, unitOf(run, first, first + 1, { header }))];
    });
  }
  return divide(0, run.lines.length, leastIndent(0, run.lines.length, -1));
}

function spansOf(starts: readonly number[], end: number): [number, number][] {
  return starts.map((start, index) => [start, starts[index + 1] ?? end]);
}

const MATCH = /^([^\s:]{1,300}?)[:-]\d+[:-]/;
const FAILING_TEST = /^\s{0,2}(--- FAIL|FAIL |_{3,} \S|● |not ok |error(\[\w+\])?: |\(fail\) |\d+\) \S)/;

export function unitsOfOutput(run: Run, kind: 'matches' | 'log' | 'text'): Unit[] {
  const texts = run.lines.map(({ text }) => text);
  const startsWhere = (begins: (text: string, index: number) => boolean): [number, number][] =>
    spansOf([0, ...texts.flatMap((text, index) => (index > 0 && begins(text, index) ? index : []))], texts.length);

  if (texts.some((text) => text.startsWith('@@ -'))) {
    const isFile = (text: string, index: number): boolean =>
      text.startsWith('diff ') ||
      (text.startsWith('--- ') &&
        !!texts[index + 1]?.startsWith('+++ ') &&
        !/^(diff|index) /.test(texts[index - 1] ?? ''));
    let header: Unit | undefined;
    return startsWhere((text, index) => text.startsWith('@@ -') || isFile(text, index)).map(([start, end]) => {
      if (texts[start]?.startsWith('@@ -')) return unitOf(run, start, end, { header });
      return (header = unitOf(run, start, end));
    });
  }
  if (kind === 'text') return unitsOfFile(run);
  if (kind === 'log') return startsWhere((text) => FAILING_TEST.test(text)).map((span) => unitOf(run, ...span));
  // A match names its own file, and lines of context come between dashes.
  const hasContext = texts.includes('--');
  const fileOf = (index: number): string | undefined => MATCH.exec(texts[index] ?? '')?.[1];
  const begins = (_text: string, index: number): boolean =>
    hasContext ? texts[index - 1] === '--' : fileOf(index) !== fileOf(index - 1) || index % LINES.searchMatches === 0;
  return startsWhere(begins).map((span) => unitOf(run, ...span));
}
