// What a shell command does. It counts as only looking, or only checking, if every part of it is known to do no more.
import type { Conduct, Effect, Output } from './shell/conduct.ts';
import { type PrintedLines, printedLinesOf } from './shell/printed-lines.ts';
import { conductOf } from './shell/programs.ts';
import { type Step, scriptOf } from './shell/steps.ts';

export type { PrintedLines };

export interface CommandTraits {
  effect: Effect;
  /** Set only if these lines of one file are the whole of its output. A relative path starts where the command did. */
  prints: PrintedLines | undefined;
  /** It fetches an issue, a pull request or a review. */
  fetchesBrief: boolean;
  /** It is a usual way to see a file's text, other than by searching it. */
  printsFiles: boolean;
  /** What the whole of its output is known to be. In a `detailed-log`, the command asked for each line. */
  shows: 'numbered-matches' | 'data' | 'log' | 'detailed-log' | 'other';
}

type Part = Conduct & { step: Step };

export function traitsOf(command: string): CommandTraits {
  const script = scriptOf(command);
  const parts = script.steps.map((step): Part => ({ ...conductOf(step), step }));
  const effects = parts.map(({ effect, step }) => (step.writesFile ? 'change' : effect));
  if (script.obscure) effects.push('change');
  const outputs = parts.map(outputOf);
  return {
    effect: (['change', 'check'] as const).find((effect) => effects.includes(effect)) ?? 'look',
    prints: printedLinesOf(script),
    fetchesBrief: parts.some(({ fetchesBrief, step }) => fetchesBrief && !step.substituted && !step.writesFile),
    printsFiles: outputs.includes('text'),
    shows: script.obscure ? 'other' : wholeOf(outputs),
  };
}

function outputOf({ output, step }: Part): Output {
  const passesOn = output === 'selection' || output === 'reworked';
  // With no pipe before it, a filter reads a here-document or a redirected file.
  if (passesOn && !step.piped) return step.writesFile || step.substituted ? 'unknown' : 'text';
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
