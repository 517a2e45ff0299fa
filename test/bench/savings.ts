// What each way of shortening a history would have cost on a folder of transcripts. docs/benchmarks.md has the method.
import { writeFileSync } from 'node:fs';
import { Command } from 'commander';
import { dollarsFor, priceOf } from '../../electron/core/cost/prices.ts';
import { type PlayedCall, play, type ReplayOptions } from '../../electron/analysis/replay/play.ts';
import type { Recording } from '../../electron/clients/claude/transcripts/recording.ts';
import { replayRecording } from '../../electron/analysis/replay/replay.ts';
import { DEFAULT_POLICY, type Policy } from '../../electron/core/strategy/policy.ts';
import { LEVELS } from '../../shared/strategies.ts';
import { promptTokens } from '../../shared/usage.ts';
import { readCorpus } from './corpus.ts';
import { digest, everyTurn, masking, senderFor } from './peers.ts';
import { savingsChart } from './savings-chart.ts';

type Arm = (recording: Recording, options: ReplayOptions) => PlayedCall[];

const plateau =
  (policy: Partial<Policy>, safeguarded = false): Arm =>
  (recording, options) =>
    replayRecording(recording, { ...DEFAULT_POLICY, ...policy }, { ...options, safeguarded });
const peer =
  (rule: typeof digest): Arm =>
  (recording, options) =>
    play(recording, senderFor(rule()), options);

const ARMS: Record<string, Arm> = {
  Direct: plateau({ strategy: 'off' }),
  "The post's rule, reimplemented": peer(everyTurn),
  'Masking, reimplemented': peer(masking),
  'Fixed digest, reimplemented': peer(digest),
  'Plateau, projection off': plateau({ strategy: 'compress' }),
  ...Object.fromEntries(LEVELS.map((level) => [`Plateau, ${level}`, plateau({ level })])),
  'Plateau, balanced, in auto mode': plateau({}, true),
};

function totalsOf(calls: PlayedCall[]) {
  const sum = (pick: (call: PlayedCall) => number): number => calls.reduce((total, call) => total + pick(call), 0);
  return {
    dollars: sum(({ model, usage }) => dollarsFor(model, usage) ?? 0),
    tokens: sum(({ usage }) => promptTokens(usage)),
    refetch: sum(({ refetches }) => refetches) / calls.length,
    rewrites: sum(({ rewrites }) => rewrites) / calls.length,
  };
}

const program = new Command('npm run bench --')
  .argument('<folder>', 'Claude Code transcripts, one subfolder a repository')
  .option('--model <id>', 'price every call as this model, or "recorded"', 'claude-opus-5-6')
  .option('--half <which>', 'only the "tuning" or the "held-out" repositories')
  .option('--only <text>', 'only the rules whose name holds this, beside direct')
  .option('--chart <file>', 'also write the chart, as SVG')
  .parse();
const { model, half, only = '', chart } = program.opts();
if (model !== 'recorded' && !priceOf(model)) program.error(`There is no price for ${model}.`);
if (half && half !== 'tuning' && half !== 'held-out') program.error('--half takes "tuning" or "held-out".');

const corpus = await readCorpus(program.args[0]!).catch((error) => program.error(error.message));
const recordings = corpus
  .filter(({ heldOut }) => !half || heldOut === (half === 'held-out'))
  .map(({ recording }) => recording);
console.log(
  `${recordings.length} sessions, ${recordings.flatMap(({ calls }) => calls).length} calls. Estimates from a replay, as shares of direct.\n`,
);
console.log(
  '| Rule | Cost, cache as recorded | Cost, five-minute cache | Prompt tokens | Refetch rounds | Rewrites |\n|---|--:|--:|--:|--:|--:|',
);

const rows = [];
let direct: ReturnType<typeof totalsOf>[] | undefined;
for (const [name, arm] of Object.entries(ARMS).filter(([each], index) => index === 0 || each.includes(only))) {
  const totals = ([undefined, '5m'] as const).map((lifetime) =>
    totalsOf(
      recordings.flatMap((recording) => arm(recording, { lifetime, model: model === 'recorded' ? undefined : model })),
    ),
  );
  direct ??= totals;
  const costs: [number, number] = [totals[0]!.dollars / direct[0]!.dollars, totals[1]!.dollars / direct[1]!.dollars];
  const { tokens, refetch, rewrites } = totals[0]!;
  const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;
  console.log(
    `| ${[name, ...costs.map((cost) => cost.toFixed(3)), (tokens / direct[0]!.tokens).toFixed(2), percent(refetch), percent(rewrites)].join(' | ')} |`,
  );
  rows.push({ name, costs });
}
if (chart) writeFileSync(chart, savingsChart(rows.slice(1)));
