// An experiment's plan, progress and report, for a terminal.
import {
  COMPARED_COLUMNS,
  describeBreakEven,
  describeDesign,
  describeOutcome,
  describeProgress,
  formatInterval,
  formatPasses,
  formatPublished,
  formatRatio,
  formatRunUsd,
} from '../../../shared/experiment-wording.ts';
import {
  BASELINE,
  COMPARED,
  type Ratio,
  type Report,
  type Run,
  type TaskRow,
  type TotalRow,
} from '../../../shared/experiment.ts';
import { formatCount, formatTokens, formatUsd } from '../../../shared/format.ts';
import type { Slot } from '../../analysis/experiment/plan.ts';
import type { Watcher } from '../../lab/experiment/runner.ts';
import { type Column, formatTable, plainText } from '../support/table.ts';

function ratioCell(ratio: Ratio | undefined): string {
  if (!ratio) return '';
  return ratio.interval ? `${formatRatio(ratio.value)} (${formatInterval(ratio)})` : formatRatio(ratio.value);
}

const FIGURES: Column<TotalRow>[] = [
  { title: 'Arm', cell: ({ arm }) => arm },
  { title: 'Pass', cell: formatPasses, align: 'right' },
  ...COMPARED.flatMap((measure): Column<TotalRow>[] => {
    const { title, format } = COMPARED_COLUMNS[measure];
    return [
      { title, cell: ({ measures }) => format(measures[measure]), align: 'right' },
      { title: '', cell: ({ ratios }) => ratioCell(ratios?.[measure]) },
    ];
  }),
  {
    title: 'Refetches',
    cell: ({ measures }) => (measures.refetches > 0 ? formatCount(Math.ceil(measures.refetches)) : ''),
    align: 'right',
  },
  { title: 'In the post', cell: formatPublished },
];

function nameOf({ task, arm, repeat }: Pick<Run, 'task' | 'arm' | 'repeat'>): string {
  return plainText(`${task} ${arm}${repeat > 1 ? ` #${repeat}` : ''}`);
}

export function reportAsText(report: Report): string {
  const { warning, tasks, totals, runs, breakEven } = report;
  const troubled = runs.filter(({ passed, ending, notes }) => !passed || ending !== 'finished' || notes.length > 0);
  const sections = [
    warning,
    `Experiment ${report.id}. ${describeDesign(report.design)}: ${describeProgress(report)}.`,
    tasks.length > 0 && formatTable<TaskRow>(tasks, [{ title: 'Task', cell: ({ task }) => task }, ...FIGURES]),
    totals.length > 0 && formatTable(totals, [{ title: 'Total', cell: ({ tier }) => tier }, ...FIGURES]),
    breakEven.length > 0 &&
      `Ratios are to ${BASELINE}, with 95% intervals. Dollars count the cache. Failed runs are in the totals.`,
    breakEven
      .map(
        ({ arm, inputTokens, costUsd }) =>
          `${arm}: in raw input, ${describeBreakEven(inputTokens)}; in dollars, ${describeBreakEven(costUsd)}.`,
      )
      .join('\n'),
    troubled.map((run) => plainText(`${nameOf(run)}: ${describeOutcome(run)}. ${run.notes.join(' ')}`, 300)).join('\n'),
    tasks.some(({ published }) => published) && report.publishedCredit,
    tasks.length > 0 && warning,
  ];
  return sections.filter(Boolean).join('\n\n');
}

/** A line for each run, and on a terminal one more that follows the calls. `clear` takes that one away. */
export function progressLines(
  finished: number,
  planned: number,
  output: NodeJS.WriteStream,
): Watcher & { clear(): void } {
  let done = finished;
  const calls = new Map<Slot, number>();
  const status = (text: string): void => {
    if (output.isTTY) output.write(`\r\u001b[K${plainText(text, output.columns || Infinity)}`);
  };
  return {
    clear: () => status(''),
    onProving: ({ id }) => status(`Trying the checks of ${id}`),
    onCall(slot, spentUsd) {
      calls.set(slot, (calls.get(slot) ?? 0) + 1);
      status(`${nameOf({ ...slot, arm: slot.arm.id })}: call ${calls.get(slot)}, ${formatUsd(spentUsd)} in all`);
    },
    onRun(run, spentUsd) {
      status('');
      const figures = `${formatCount(run.calls, 'call')}, ${formatTokens(run.inputTokens)} input, ${formatRunUsd(run.costUsd)}`;
      output.write(
        `[${++done}/${planned}] ${nameOf(run)}: ${describeOutcome(run)}; ${figures} (${formatUsd(spentUsd)} in all)\n`,
      );
    },
  };
}
