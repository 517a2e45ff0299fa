// What this user's own prompts add to the shipped model. Each trait of a prompt has a correction, held with its
// uncertainty and updated as in a Kalman filter: a new project's moves quickly, and a well-known one's slowly.
import { WORD_BUCKETS } from './features.ts';

export interface Traits {
  project: string | null;
  /** Null before a model has been chosen. */
  model: string | null;
  words: readonly number[];
}

interface Correction {
  mean: number;
  variance: number;
}

/** In squared logarithms of calls. A prompt's words share theirs, so a repeated one such as "commit" is learnt quickly. */
const WORDS_VARIANCE = 0.3;
const GROUP_VARIANCE = 0.02;
const NOISE_VARIANCE = 1;
/** Habits change, so no correction ever becomes certain. */
const DRIFT = 0.002;

export class Adaptation {
  learntFrom = 0;
  readonly #ofWords = Array.from<Correction | undefined>({ length: WORD_BUCKETS });
  readonly #ofGroups = new Map<string, Correction>();

  /** To be added to the shipped model's score. */
  shift(traits: Traits): number {
    const ofWords = traits.words.reduce((total, word) => total + (this.#ofWords[word]?.mean ?? 0), 0);
    const ofGroups = groupsOf(traits).reduce((total, group) => total + (this.#ofGroups.get(group)?.mean ?? 0), 0);
    return ofWords * wordValue(traits) + ofGroups;
  }

  learn(traits: Traits, shippedScore: number, calls: number): void {
    const error = Math.log(calls) - shippedScore - this.shift(traits);
    const words = traits.words.map((word) => (this.#ofWords[word] ??= { mean: 0, variance: WORDS_VARIANCE }));
    const groups = groupsOf(traits).map((group) => this.#groupCorrection(group));
    const value = wordValue(traits);
    const total = NOISE_VARIANCE + varianceOf(words) * value ** 2 + varianceOf(groups);

    function update(correction: Correction, weight: number, priorVariance: number): void {
      const gain = (correction.variance * weight) / total;
      const narrowed = correction.variance * (1 - gain * weight);
      correction.mean += gain * error;
      correction.variance = narrowed + DRIFT * (priorVariance - narrowed);
    }
    for (const correction of words) update(correction, value, WORDS_VARIANCE);
    for (const correction of groups) update(correction, 1, GROUP_VARIANCE);
    this.learntFrom++;
  }

  #groupCorrection(group: string): Correction {
    const correction = this.#ofGroups.get(group) ?? { mean: 0, variance: GROUP_VARIANCE };
    this.#ofGroups.set(group, correction);
    return correction;
  }
}

function groupsOf({ project, model }: Traits): string[] {
  return ['user', ...(project === null ? [] : [`project ${project}`]), ...(model === null ? [] : [`model ${model}`])];
}

function wordValue({ words }: Traits): number {
  return 1 / Math.sqrt(words.length || 1);
}

function varianceOf(corrections: readonly Correction[]): number {
  return corrections.reduce((total, { variance }) => total + variance, 0);
}
