// What a shell command does. It is harmless or repeatable only if every part of it is known to be.
import type { Conduct, Effect, Output } from './shell/conduct.ts';
import { type PrintedLines, printedLinesOf } from './shell/printed-lines.ts';
import { conductOf } from './shell/programs.ts';
import { type Step, scriptOf } from './shell/steps.ts';
import { pathOf } from './shell/words.ts';

export type { PrintedLines };

/** Each path is absolute, under `~`, or relative to the folder that the command started in. */
export interface CommandTraits {
  effect: Effect;
  /** Whose text it may have changed: no file's, at most those in `writes`, or any file's. */
  rewrites: 'none' | 'named' | 'any';
  /** Files or folders. Only the disk can tell whether a link gives one of them another name. */
  writes: readonly string[];
  /** Where it leaves the shell if it succeeds: `.` if it does not move, and undefined if that cannot be told. */
  movesTo: string | undefined;
  /** Set only if these lines of one file are the whole of its output. */
  prints: PrintedLines | undefined;
  /** The programs that it runs on this machine, by the names that it gives them. */
  programs: readonly string[];
  /** It fetches an issue, a pull request or a review. */
  fetchesBrief: boolean;
  /** It is a usual way to see a file's text. An unknown program may show some too. */
  printsFiles: boolean;
  /** The file text that it is known to print comes as a search's matches. */
  searchesOnly: boolean;
  /** What the whole of its output is known to be. In a `detailed-log`, the command asked for each line. */
  shows: 'numbered-matches' | 'data' | 'log' | 'detailed-log' | 'other';
}

type Part = Conduct & { step: Step };

export function traitsOf(command: string): CommandTraits {
  const script = scriptOf(command);
  const parts = script.steps.map((step): Part => ({ ...conductOf(step), step }));
  const effects = parts.map(({ effect, step }) => (step.targets.length > 0 ? 'change' : effect));
  if (script.obscure) effects.push('change');
  const paths = script.obscure ? [undefined] : parts.flatMap(pathsWrittenBy);
  const writes = paths.every((path) => path !== undefined) ? [...new Set(paths)] : undefined;
  const outputs = parts.map(outputOf);
  const searches = outputs.includes('matches') || outputs.includes('numbered-matches');
  return {
    effect: (['change', 'check'] as const).find((effect) => effects.includes(effect)) ?? 'look',
    rewrites: writes === undefined ? 'any' : writes.length > 0 ? 'named' : 'none',
    writes: writes ?? [],
    movesTo: script.endsIn,
    programs: script.steps.flatMap(({ words }) => words[0]?.text ?? []),
    prints: printedLinesOf(script),
    fetchesBrief: parts.some(
      ({ fetchesBrief, step }) => fetchesBrief && !step.substituted && step.targets.length === 0,
    ),
    printsFiles: searches || outputs.includes('text'),
    searchesOnly: searches && !outputs.includes('text'),
    shows: script.obscure ? 'other' : wholeOf(outputs),
  };
}

/** Undefined stands for a path that cannot be told. */
function pathsWrittenBy({ writes, step }: Part): (string | undefined)[] {
  if (writes === 'any') return [undefined];
  return [...writes, ...step.targets].flatMap((word) => step.folders.map((folder) => pathOf(word, folder)));
}

function outputOf({ output, step }: Part): Output {
  const passesOn = output === 'selection' || output === 'reworked';
  // With no pipe before it, a filter reads a here-document or a redirected file.
  if (passesOn && !step.piped) return step.targets.length > 0 || step.substituted ? 'unknown' : 'text';
  const filters = step.piped && /^([ef]?grep|rg)$/.test(step.words[0]?.text ?? '');
  return filters && output === 'matches' ? 'selection' : output;
}

function wholeOf(outputs: readonly Output[]): CommandTraits['shows'] {
  const only = (main: Output, ...others: Output[]): boolean =>
    outputs.includes(main) &&
    outputs.every((output) => output === main || output === 'facts' || others.includes(output));
  if (only('numbered-matches', 'selection')) return 'numbered-matches';
  if (only('data')) return 'data';
  if (only('log')) return 'log';
  return only('log', 'detailed-log', 'selection') || only('detailed-log', 'selection') ? 'detailed-log' : 'other';
}
