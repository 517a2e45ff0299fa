// Which rules may touch a call's output, and how the result is marked.
import { stripVTControlCharacters } from 'node:util';
import type { ToolCall } from '../history/history.ts';
import { resultOf } from '../history/result.ts';
import { tokensIn } from '../history/tokens.ts';
import { editEcho, REREAD_LINES } from './known-lines.ts';
import {
  colours,
  jsonPadding,
  NUMBER_PADDING,
  numberPadding,
  passingTests,
  type Rule,
  repeatedLines,
  redraws,
  searchPaths,
} from './rules.ts';

export interface Compressed {
  text: string;
  /** Tokens removed, by rule. */
  rules: Record<string, number>;
}

/** Shorter output stays exact. */
const LEAST_CHARACTERS = 1000;
/** A rule has to win this much to be worth its mark. */
const LEAST_GAIN_CHARACTERS = 200;
/** An exit status is often lost in a pipe, so a failure is also told by its words. */
const FAILURE =
  /\b(FAIL|FAILED|FAILURE|ERROR|Traceback|AssertionError)\b|\(fail\)|[✗✘✖×]|^[ \t]*(not ok |panic: |Failed |\w*[Ee]rror[:[ ])|\b[1-9]\d* (failed|failing|errors?)\b/m;

function rulesFor(call: ToolCall, reread: () => Rule): Rule[] {
  const { action, output } = resultOf(call);
  if (action.kind === 'read') return action.numbered ? [numberPadding(call.dialect.listing), reread()] : [];
  if (action.kind === 'change') return [numberPadding(call.dialect.listing), editEcho(call)];
  if (action.kind === 'search') return action.matchesLines ? [searchPaths] : [];
  // A tool that takes a path may answer with that file's text.
  if (action.kind === 'other') return namesFile(call) ? [] : [jsonPadding];
  if (action.kind !== 'command') return [];
  if (action.shows === 'numbered-matches') return [searchPaths];
  if (action.shows === 'data') return [jsonPadding];
  // Any other program may be printing a file, or lines that the command asked for.
  if (action.shows === 'other' || FAILURE.test(stripVTControlCharacters(output))) return [];
  const canRunAgain = action.effect === 'check';
  return action.shows === 'log' && canRunAgain
    ? [colours, redraws, passingTests, repeatedLines]
    : [colours, repeatedLines];
}

function namesFile({ use: { block } }: ToolCall): boolean {
  return /file|path|read|content|blob|uri|resource|\bcat\b|exec|run|shell|command/i.test(
    [block.name, ...Object.keys(block.input ?? {})].join(' '),
  );
}

const NOTES: Record<string, string> = {
  [colours.name]: 'colours removed',
  [redraws.name]: 'redrawn lines shown as they ended',
  [passingTests.name]: 'passing tests counted; run the command again to list them',
  [jsonPadding.name]: 'JSON indentation removed',
  [REREAD_LINES]: 'read the file again to see every line here',
  [searchPaths.name]: 'a line that starts with ":" or "-" and a number is in the file last named',
};

/** Undefined where the output stays as it is. */
export function compressOutput(call: ToolCall, reread: () => Rule): Compressed | undefined {
  const { output, failed, textOnly } = resultOf(call);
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

  const notes = applied.flatMap(({ rule }) => NOTES[rule.name] ?? []);
  if (notes.length > 0) text += `\n[Plateau: ${notes.join('; ')}]`;
  const share = (output.length - text.length) / applied.reduce((sum, { gain }) => sum + gain, 0);
  if (share <= 0) return undefined;
  return {
    text,
    rules: Object.fromEntries(applied.map(({ rule, gain }) => [rule.name, tokensIn(gain * share)])),
  };
}
