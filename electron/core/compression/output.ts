// Which rules may touch a call's output, and how the result is marked.
import type { Call } from '../history/history.ts';
import { outcomeOf, type SavedFile, savedFileOf } from '../history/outcome.ts';
import { tokensIn } from '../history/tokens.ts';
import { editEcho, REREAD_LINES } from './known-lines.ts';
import {
  jsonPadding,
  NUMBER_PADDING,
  numberPadding,
  passingTests,
  type Rule,
  repeatedLines,
  searchPaths,
  terminalNoise,
} from './rules.ts';

export interface Compressed {
  text: string;
  /** Tokens removed, by rule. */
  rules: Record<string, number>;
  saved: SavedFile[];
}

/** Shorter output stays exact. */
const LEAST_CHARACTERS = 1000;
/** A rule has to win this much to be worth its mark. */
const LEAST_GAIN_CHARACTERS = 200;
const FAILURE =
  /\b(FAIL|FAILED|FAILURE|ERROR|Traceback|AssertionError)\b|\(fail\)|[✗✘✖×]|^[ \t]*(not ok |panic: |Failed |\w*[Ee]rror[:[ ])|\b[1-9]\d* (failed|failing|errors?)\b/m;

function rulesFor(call: Call, reread: () => Rule): Rule[] {
  const { action, output } = outcomeOf(call);
  if (action.kind === 'read') return action.numbered ? [numberPadding(call.dialect.listing), reread()] : [];
  if ('path' in action) return [numberPadding(call.dialect.listing), editEcho(call)];
  if (action.kind === 'search') return action.matchesLines ? [searchPaths] : [];
  if (action.kind !== 'command') return [];
  if (action.printsFiles) return action.searchesOnly ? [searchPaths] : [];
  // An exit status is often lost in a pipe, so a failure is also told by its words.
  return FAILURE.test(output.replaceAll('\x1b[', ' ').replaceAll(/ [\d;]{1,20}m/g, ' '))
    ? []
    : [terminalNoise, passingTests, repeatedLines, jsonPadding];
}

const NOTES: Record<string, string> = {
  [terminalNoise.name]: 'terminal escapes and redraws removed',
  [passingTests.name]: 'passing tests counted',
  [jsonPadding.name]: 'JSON indentation removed',
  [REREAD_LINES]: 'the file is intact; read it again to see every line here',
  [searchPaths.name]: 'a line that starts with ":" or "-" and a number is in the file last named',
};

/** Undefined where the output stays as it is. */
export function compressOutput(
  call: Call,
  pathOf: (name: string) => string,
  reread: () => Rule,
): Compressed | undefined {
  const { output, failed, textOnly } = outcomeOf(call);
  if (!call.result || failed || !textOnly || output.length < LEAST_CHARACTERS) return undefined;
  let text = output;
  const applied = rulesFor(call, reread).flatMap((rule) => {
    const next = rule.apply(text);
    const gain = text.length - next.length;
    if (gain < LEAST_GAIN_CHARACTERS && !(rule.name === NUMBER_PADDING && gain > 0)) return [];
    text = next;
    return { rule, gain };
  });
  if (applied.length === 0) return undefined;

  const saved = applied.some(({ rule }) => rule.lossy) ? [savedFileOf(call.result)] : [];
  const notes = [
    ...applied.flatMap(({ rule }) => NOTES[rule.name] ?? []),
    ...saved.map(({ name }) => `the original is in ${pathOf(name)} `),
  ];
  if (notes.length > 0) text += `\n[Plateau: ${notes.join('; ')}]`;
  const share = (output.length - text.length) / applied.reduce((sum, { gain }) => sum + gain, 0);
  if (share <= 0) return undefined;
  return {
    text,
    saved,
    rules: Object.fromEntries(applied.map(({ rule, gain }) => [rule.name, tokensIn(gain * share)])),
  };
}
