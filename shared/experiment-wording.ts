// One wording of an experiment's figures, for the terminal and the page.
import { publishedRatio } from './experiment-published.ts';
import type { Compared, Design, Ending, Published, Ratio, Report, Run, Tally } from './experiment.ts';
import { formatCount, formatModel, formatTokens, formatUsd } from './format.ts';

export function warningFor({ source, upstream }: Design): string | null {
  if (source === 'anthropic') return null;
  if (source === 'mock')
    return 'Mock run: a script played the model and nothing was billed. These figures say nothing about a live model.';
  return `Not run against Anthropic's API: the calls went to ${upstream}. If that is a mock, these figures say nothing about a live model.`;
}

export function describeDesign({ agent, model, hypothesis, source }: Design): string {
  const player = source === 'mock' ? `a script priced as ${formatModel(model)}` : formatModel(model);
  return `${agent === 'loop' ? 'The three-tool loop' : 'Claude Code'} on ${player}${hypothesis ? ', with hypotheses' : ''}`;
}

export function describeProgress({ runs, plannedRuns, spentUsd, design }: Report): string {
  const bill = `${formatUsd(spentUsd)} ${design.source === 'mock' ? 'simulated' : 'spent'}`;
  return `${formatCount(runs.length)} of ${formatCount(plannedRuns, 'run')} finished, ${bill}`;
}

export function formatRatio(value: number): string {
  return `${value.toFixed(2)}×`;
}

export function formatInterval({ interval }: Ratio): string {
  return interval ? `${interval[0].toFixed(2)}–${interval[1].toFixed(2)}` : '';
}

/** A short task on a small model costs a fraction of a cent, and its arms must still be told apart. */
export function formatRunUsd(usd: number): string {
  return usd < 1 ? `$${usd.toFixed(4)}` : formatUsd(usd);
}

export const COMPARED_COLUMNS: Record<Compared, { title: string; format(this: void, value: number): string }> = {
  calls: { title: 'Calls', format: (calls) => formatCount(calls) },
  inputTokens: { title: 'Raw input', format: formatTokens },
  costUsd: { title: 'Dollars', format: formatRunUsd },
};

export function formatPasses({ passed, runs }: Tally): string {
  return `${passed}/${runs}`;
}

/** The post's baseline stands beside `full`, and its projection beside `constant`. It had nothing like `auto`. */
export function formatPublished({ arm, published }: { arm: string; published: Published | null }): string {
  if (!published || arm.startsWith('auto')) return '';
  const isBaseline = arm === 'full';
  const { inputTokens, toolCalls } = isBaseline ? published.baseline : published.projected;
  return `${toolCalls} tools, ${formatTokens(inputTokens)}${isBaseline ? '' : `, ${formatRatio(publishedRatio(published))}`}`;
}

const ENDING_WORDS: Record<Ending, string> = {
  finished: '',
  'call-limit': ', stopped at the call limit',
  'time-limit': ', stopped at the time limit',
  refused: ', refused by the API',
};

export function describeOutcome({ passed, checks, ending }: Run): string {
  return `${passed ? 'passed' : 'failed'}, ${checks.passed}/${checks.total} checks${ENDING_WORDS[ending]}`;
}

export function describeBreakEven(toolCalls: number | null): string {
  return toolCalls === null
    ? 'no break-even in the range run'
    : `ahead from about ${formatCount(toolCalls, 'tool call')}`;
}
