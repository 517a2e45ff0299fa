// What each way of shortening a history would have cost on a folder of transcripts. docs/benchmarks.md has the method.
import { LISTED } from '../../electron/models/catalog.ts';
import { CLAUDE_CACHE } from '../../electron/clients/claude/wire/cache.ts';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { type PlayedCall, play } from '../../electron/analysis/replay/play.ts';
import { type EngineReplayOptions, replayRecording } from '../../electron/analysis/replay/replay.ts';
import type { Recording } from '../../electron/clients/interfaces/transcripts.ts';
import {
  COMPACTION_RESERVE,
  IDLE_COMPACTION,
  INTERACTIVE_WINDOW,
} from '../../electron/clients/claude/wire/compaction.ts';
import { listPrices, ratesFor } from '../../electron/core/cost/cost-model.ts';
import { CLAUDE_PLAN_WEIGHTS } from '../../electron/clients/claude/plan.ts';
import { planCosts } from '../../electron/core/cost/plan.ts';
import { priceOf } from '../../electron/core/cost/prices.ts';
import { sum } from '../../electron/core/predictor/statistics.ts';
import { type Policy } from '../../electron/core/strategy/policy.ts';
import { DEFAULT_POLICY } from '../../electron/store/default-policy.ts';
import type { Currency } from '../../shared/plan.ts';
import { LEVELS } from '../../shared/strategies.ts';
import { joined, readCorpus } from './corpus.ts';
import { digest, everyTurn, masking, senderFor } from './peers.ts';
import { fetchRecordings, readManifest } from './public-recordings.ts';
import { savingsChart } from './savings-chart.ts';

type Rule = (recording: Recording, currency: Currency, options: EngineReplayOptions) => PlayedCall[];

const plateau =
  (policy: Partial<Policy>, viaMod = false): Rule =>
  (recording, currency, options) =>
    replayRecording(recording, { ...DEFAULT_POLICY, ...policy, currency }, { ...options, viaMod });
const peer =
  (rule: typeof digest): Rule =>
  (recording, _currency, options) =>
    play(recording, senderFor(rule()), options);

const RULES: Record<string, Rule> = {
  Direct: plateau({ strategy: 'off' }),
  "The post's rule, reimplemented": peer(everyTurn),
  'Masking, reimplemented': peer(masking),
  'Fixed digest, reimplemented': peer(digest),
  'Plateau, projection off': plateau({ strategy: 'compress' }),
  ...Object.fromEntries(LEVELS.map((level) => [`Plateau, ${level}`, plateau({ level })])),
  'Plateau, balanced, as a mod': plateau({}, true),
};

/** The client caches for an hour on a plan, and for five minutes on a key. */
const PAYERS = [
  { costs: planCosts(CLAUDE_PLAN_WEIGHTS, LISTED), cache: CLAUDE_CACHE['1h'] },
  { costs: listPrices(LISTED), cache: CLAUDE_CACHE['5m'] },
] as const;

const program = new Command('npm run bench --')
  .argument('[folder]', 'Claude Code transcripts (default: fetch the public ones)')
  .option('--model <id>', 'price every call as this model, or "recorded"', 'claude-opus-5-6')
  .option('--no-auto', 'outside auto mode, where commands fold too')
  .option('--no-idle', 'on a plan whose client does not compact when idle')
  .option('--join <calls>', 'one session of this many calls, made of the recordings end to end', Number)
  .option('--half <which>', 'only the "tuning" or the "held-out" half')
  .option('--only <text>', 'only the rules whose name holds this, beside direct')
  .option('--chart <file>', 'also write the chart, as SVG')
  .parse();
const { model, auto, idle, join: length, half, only = '', chart } = program.opts();
if (model !== 'recorded' && !priceOf(model, LISTED)) program.error(`There is no price for ${model}.`);
if (half && half !== 'tuning' && half !== 'held-out') program.error('--half takes "tuning" or "held-out".');
if (length !== undefined && !(length > 0)) program.error('--join takes a number of calls.');

const folder = program.args[0] ?? join(import.meta.dirname, '../../recordings');
if (program.args.length === 0) {
  for (const { repository, session } of fetchRecordings(readManifest(), folder))
    console.error(`Not found in ${repository}: ${session}`);
}
const corpus = await readCorpus(folder).catch((error) => program.error(error.message));
const chosen = corpus
  .filter(({ heldOut }) => !half || heldOut === (half === 'held-out'))
  .map(({ recording }) => recording);
const recordings = length ? [joined(chosen, length)] : chosen;
const options = {
  model: model === 'recorded' ? undefined : model,
  safeguarded: auto,
  compactsAt: INTERACTIVE_WINDOW - COMPACTION_RESERVE,
};

function totalsOf(played: Rule, { costs, cache }: (typeof PAYERS)[number]) {
  const compactsIdle = idle && cache === CLAUDE_CACHE['1h'] ? IDLE_COMPACTION : undefined;
  const calls = recordings.flatMap((recording) =>
    played(recording, costs.currency, { ...options, cache, compactsIdle }),
  );
  return {
    cost: sum(calls.map((call) => ratesFor(costs, call.model).costOf(call.usage, call.contextTokens))),
    refetch: sum(calls.map(({ refetches }) => refetches)) / calls.length,
    peak: Math.max(...calls.map(({ contextTokens }) => contextTokens)),
  };
}

console.log(
  `${recordings.length} sessions, ${recordings.flatMap(({ calls }) => calls).length} calls. Estimates from a replay, as shares of direct.\n`,
);
console.log(
  '| Rule | Plan use | API key | Refetch rounds, plan; key | Largest prompt, plan; key |\n|---|--:|--:|--:|--:|',
);
const rows = [];
let direct: ReturnType<typeof totalsOf>[] | undefined;
for (const [name, played] of Object.entries(RULES).filter(([each], index) => index === 0 || each.includes(only))) {
  const totals = PAYERS.map((payer) => totalsOf(played, payer));
  direct ??= totals;
  const costs = totals.map(({ cost }, index) => cost / direct[index].cost);
  const refetches = totals.map(({ refetch }) => `${(100 * refetch).toFixed(1)}%`).join('; ');
  const peaks = totals.map(({ peak }) => `${Math.round(peak / 1000)}K`).join('; ');
  console.log(`| ${[name, ...costs.map((cost) => cost.toFixed(3)), refetches, peaks].join(' | ')} |`);
  rows.push({ name, costs });
}
if (chart) writeFileSync(chart, savingsChart(rows.slice(1)));
