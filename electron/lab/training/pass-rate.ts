// Fits the pass rates, and measures them on repositories that they have not seen.
import { type PassModel, passRate, relativeSize } from '../../core/predictor/pass-rate.ts';
import { mean, sum } from '../../core/predictor/statistics.ts';
import { foldsOf, type Run } from './data.ts';
import { fitLogistic } from './linear.ts';

/** Rates are quoted for this benchmark, SWE-bench Verified. The others help to rank the models. */
const REFERENCE = 'openhands-index-swe';

const FOLDS = 12;

/** Nearly every run of these passes, so they cannot rank anything. */
export const SMALL_TASK_SOURCES = ['synaxi', 'thol'];

export interface PassAccuracy {
  runs: number;
  auc: number;
  brier: number;
  /** Runs in five equal groups by forecast. */
  groups: { expected: number; passed: number }[];
}

interface Trial {
  expected: number;
  passed: number;
}

export function gradedRuns(runs: readonly Run[]): Run[] {
  return runs.filter(({ passed, source }) => passed !== null && !SMALL_TASK_SOURCES.includes(source));
}

export function fitPassRates(runs: readonly Run[]): PassModel {
  const places = new Map([['size', 0]]);
  const placeOf = (name: string): number => places.get(name) ?? places.set(name, places.size).size - 1;
  const examples = runs.map(({ features, source, model, passed }) => {
    const terms = [['size', relativeSize(features)] as const, ...levelTerms(source, model ?? '')];
    const vector = { indexes: terms.map(([name]) => placeOf(name)), values: terms.map(([, value]) => value) };
    return { vector, target: Number(passed), weight: 1 };
  });
  const weights = fitLogistic(examples, places.size);
  const levelOf = (model: string): number =>
    sum(levelTerms(REFERENCE, model).map(([name, scale]) => (weights[placeOf(name)] ?? 0) * scale));
  const models = [...new Set(runs.flatMap(({ model }) => model ?? []))].sort();
  return { levels: Object.fromEntries(models.map((model) => [model, levelOf(model)])), perSize: weights[0] ?? 0 };
}

/** `unitOf` names what is held out whole. The same issues appear in other benchmarks, so it is held out of those too. */
export function crossValidatePassRates(runs: readonly Run[], unitOf: (run: Run) => string): PassAccuracy {
  const trials = foldsOf(runs, FOLDS, unitOf).flatMap(({ training, heldOut }) => {
    const fitted = fitPassRates(training);
    return heldOut
      .filter(({ source }) => source === REFERENCE)
      .map(({ features, model, passed }) => ({
        expected: passRate(fitted, features, model ?? ''),
        passed: Number(passed),
      }));
  });
  trials.sort((a, b) => a.expected - b.expected);
  const fifths = Map.groupBy(trials, (_, rank) => Math.floor((5 * rank) / trials.length));
  return {
    runs: trials.length,
    auc: auc(trials),
    brier: mean(trials.map(({ expected, passed }) => (expected - passed) ** 2)),
    groups: [...fifths.values()].map((group) => ({
      expected: mean(group.map(({ expected }) => expected)),
      passed: mean(group.map(({ passed }) => passed)),
    })),
  };
}

/** Each with the scale that says how far it may stray from zero. */
function levelTerms(source: string, model: string): [name: string, scale: number][] {
  return [
    [source, 3],
    [model, 1],
    [`${source} ${model}`, 0.3],
  ];
}

/** The chance that a pass is ranked above a failure, with ties as halves. */
export function auc(sorted: readonly Trial[]): number {
  let failures = 0;
  let wins = 0;
  for (const tied of Map.groupBy(sorted, ({ expected }) => expected).values()) {
    const passes = sum(tied.map(({ passed }) => passed));
    wins += passes * (failures + (tied.length - passes) / 2);
    failures += tied.length - passes;
  }
  return wins / (failures * (sorted.length - failures));
}
