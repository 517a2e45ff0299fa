// Fits electron/core/projection/need-weights.json on the tuning half of a folder of transcripts.
// Usage: npm run bench:one -- learn-need FOLDER
import { writeFileSync } from 'node:fs';
import { emptyHistory, extendHistory, type History } from '../../electron/core/history/history.ts';
import { readerAmong } from '../../electron/clients/claude/dialect/tools.ts';
import { type Message, textOf } from '../../electron/core/history/wire.ts';
import { withoutPause } from '../../electron/core/work.ts';
import { fitLogistic } from '../../electron/analysis/training/linear.ts';
import { auc } from '../../electron/analysis/training/pass-rate.ts';
import { sceneOf } from '../../electron/core/projection/scene.ts';
import { agesOf } from '../../electron/core/projection/ages.ts';
import { blockOf } from '../../electron/core/projection/head.ts';
import { namesOf } from '../../electron/core/projection/names.ts';
import { nameFeatures, survey } from '../../electron/core/projection/need.ts';
import { foldRounds } from '../../electron/core/projection/stable-head.ts';
import { World } from '../../electron/core/projection/world.ts';
import { quotedLinesIn } from '../../electron/analysis/replay/recall.ts';
import type { Recording } from '../../electron/clients/claude/transcripts/recording.ts';
import { readCorpus } from './corpus.ts';
import { claudeDialect } from '../../electron/clients/claude/dialect/index.ts';

/** About how long a checkpoint stays in force. */
const HORIZON_ROUNDS = 35;
const FIRST_CUT = 12;
const CUT_EVERY = 7;
/** Nearly nothing is needed, so one in this many of the unneeded is enough. */
const KEEP_ONE_IN = 12;

const RULES = { key: '', neverFold: [], safeguarded: false, pathOf: (name: string) => name, dialect: claudeDialect };
const READER = readerAmong(['Read'])!;

interface Row {
  features: number[];
  needed: boolean;
}

function historiesOf({ calls }: Recording): History[] {
  const parts: Message[][] = [];
  for (const { fresh, input, reply } of calls) {
    if (fresh || parts.length === 0) parts.push([]);
    parts.at(-1)!.push(...input, { role: 'assistant', content: reply });
  }
  return parts.map((messages) => extendHistory(emptyHistory(claudeDialect), messages));
}

/** What the replies after a cut use before anything after the cut has shown it. */
function needsAfter(whole: History, cut: number): { names: Set<number>; lines: Set<string> } {
  const needs = { names: new Set<number>(), lines: new Set<string>() };
  const shown = new Set<number>();
  let text = '';
  for (const round of whole.rounds.slice(cut - 1, cut + HORIZON_ROUNDS)) {
    const reply = round.reply.map(({ block }) => block);
    if (round.index >= cut) {
      for (const name of reply.flatMap(namesOf)) if (!shown.has(name)) needs.names.add(name);
      for (const line of quotedLinesIn(reply)) if (!text.includes(line)) needs.lines.add(line);
    }
    for (const block of [...reply, ...round.answers.flatMap((turn) => turn.entries.map((entry) => entry.block))]) {
      for (const name of namesOf(block)) shown.add(name);
      text += textOf(block);
    }
  }
  return needs;
}

function rowsOf(recordings: Recording[]): Record<'name' | 'quote', Row[]> {
  const rows = { name: [] as Row[], quote: [] as Row[] };
  let unneeded = 0;
  const add = (list: Row[], features: number[], needed: boolean): void => {
    if (needed || unneeded++ % KEEP_ONE_IN === 0) list.push({ features, needed });
  };
  for (const whole of recordings.flatMap(historiesOf)) {
    const world = new World(null);
    for (let cut = FIRST_CUT; cut < whole.rounds.length; cut += CUT_EVERY) {
      const history = extendHistory(
        whole,
        whole.turns.slice(0, whole.rounds[cut]!.from).map((turn) => turn.source),
      );
      world.advance(history, cut - 1);
      const ages = agesOf(history, Number.POSITIVE_INFINITY, cut - 1);
      const { messages } = foldRounds({ history, from: 0, to: cut - 1, ages, rules: RULES }, READER);
      const stable = messages.flatMap(({ pieces }) => pieces.map((piece) => blockOf(piece, history)));
      const { sources, visible, moment } = withoutPause(
        sceneOf({ history, world, ages, rules: RULES, reader: READER, pins: new Map() }, stable),
      );
      const { names, quotes } = withoutPause(survey(sources, visible, moment));
      const needs = needsAfter(whole, cut);
      for (const [name, sighting] of names) add(rows.name, nameFeatures(name, sighting, moment), needs.names.has(name));
      for (const { source, unit, features } of quotes) {
        const run = source.runs.findLast(({ first }) => first <= unit.from)!;
        const lines = run.lines.slice(unit.from - run.first, unit.to - run.first);
        add(
          rows.quote,
          features,
          lines.some(({ text }) => needs.lines.has(text.trim())),
        );
      }
    }
  }
  return rows;
}

function fit(rows: Row[]): number[] {
  const indexes = rows[0]!.features.map((_, index) => index);
  const examples = rows.map(({ features, needed }) => ({
    vector: { indexes, values: features },
    target: Number(needed),
    weight: 1,
  }));
  const weights = [...fitLogistic(examples, indexes.length)];
  weights[0]! -= Math.log(KEEP_ONE_IN);
  return weights.map((weight) => Number(weight.toFixed(3)));
}

function aucOf(rows: Row[], weights: number[]): number {
  const scoreOf = (features: number[]): number =>
    features.reduce((sum, value, index) => sum + value * weights[index]!, 0);
  const trials = rows.map(({ features, needed }) => ({ expected: scoreOf(features), passed: Number(needed) }));
  return auc(trials.sort((a, b) => a.expected - b.expected));
}

const [folder] = process.argv.slice(2);
if (!folder) throw new Error('Usage: npm run bench:one -- learn-need FOLDER');
const corpus = await readCorpus(folder);
const [tuning, heldOut] = [false, true].map((side) =>
  rowsOf(corpus.filter((sample) => sample.heldOut === side).map((sample) => sample.recording)),
);
const weights = { name: fit(tuning!.name), quote: fit(tuning!.quote) };
writeFileSync(
  new URL('../../electron/core/projection/need-weights.json', import.meta.url),
  `${JSON.stringify(weights)}\n`,
);
for (const model of ['name', 'quote'] as const) {
  console.log(
    `${model}: AUC ${aucOf(tuning![model], weights[model]).toFixed(2)} when tuning, ${aucOf(heldOut![model], weights[model]).toFixed(2)} held out`,
  );
}
console.log(
  `Held out: ${[...new Set(corpus.filter((sample) => sample.heldOut).map((sample) => sample.repository))].join(', ')}`,
);
