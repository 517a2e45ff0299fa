// A prompt as numbers. Nothing here may depend on what happens after the prompt is sent.
import { AGREEMENT, CHANGE_VERBS, OBJECTION, PREAMBLE, QUESTION_WORDS, SHAPES, VOCABULARIES } from './cues.ts';

export interface TextFeatures {
  /** Hashes of the words and pairs of words, each once, below `WORD_BUCKETS`. */
  words: number[];
  /** The logarithm of the prompt's length. */
  size: number;
  cues: number[];
}

/** Where a prompt stands in its session. */
export interface Situation {
  /** How many prompts came before. */
  promptIndex: number;
  contextTokens: number;
  /** The calls that each earlier prompt took, oldest first, as far as they are known. */
  earlierCalls: readonly number[];
}

export interface SparseVector {
  indexes: number[];
  values: number[];
}

export const WORD_BUCKETS = 2 ** 15;

/** Only the opening is read, so that the time taken does not depend on the prompt's length. */
const OPENING_CHARACTERS = 800;

// Scripts with no spaces between words are taken a character at a time.
const WORD = /[\u0e00-\u0e7f\u3040-\u9fff]|[\w'\u00c0-\u0dff\u1e00-\u1fff\uac00-\ud7af]+|\?/g;

export function wordsIn(text: string): string[] {
  return text.slice(0, OPENING_CHARACTERS).toLowerCase().replaceAll('’', "'").match(WORD) ?? [];
}

/** `characters` is the whole prompt's length, where `text` is only its start. */
export function textFeatures(text: string, characters = text.length): TextFeatures {
  const opening = text.slice(0, OPENING_CHARACTERS).replaceAll('\r', '').trim();
  const words = wordsIn(opening);
  // In bytes, since a character of Chinese or Japanese says about as much as three of English.
  const bytes = Buffer.byteLength(opening) * Math.max(1, characters / OPENING_CHARACTERS);
  // The longest prompts in the training data are about this size, and nothing is known of longer ones.
  const size = Math.log(1 + Math.min(bytes, 20_000));
  const first = words[0] ?? '';
  const lead = words.find((word) => !PREAMBLE.has(word)) ?? '';
  const counts = [
    ...[QUESTION_WORDS.has(lead), CHANGE_VERBS.has(lead), AGREEMENT.has(first), OBJECTION.has(first)].map(Number),
    ...VOCABULARIES.map((vocabulary) => words.reduce((count, word) => count + Number(vocabulary.has(word)), 0)),
    ...SHAPES.map((shape) => opening.match(shape)?.length ?? 0),
  ];
  return {
    words: hashWords(words),
    size,
    cues: [
      size / 2,
      Math.max(0, size - 4) / 2,
      Math.max(0, size - 6) / 2,
      Math.log(opening.split('\n').length) / 2,
      ...counts.map((count) => Math.min(1.5, Math.sqrt(Math.log2(1 + count)))),
    ],
  };
}

/** The mean logarithm of calls in the training data, near enough to centre on. */
const TYPICAL_LOG_CALLS = 1.8;

export function situationFeatures({ promptIndex, contextTokens, earlierCalls }: Situation): number[] {
  const earlier = earlierCalls.map((calls) => Math.log(calls) - TYPICAL_LOG_CALLS);
  const context = Math.min(Math.max(contextTokens, 10_000), 1_000_000);
  const index = Math.min(promptIndex, 200);
  const growthPerPrompt = (Math.max(0, context - 20_000) + 8000) / (index + 1);
  return [
    Number(index === 0),
    Math.log(1 + index) / 2,
    Math.log(context / 50_000),
    index === 0 ? 0 : Math.log(growthPerPrompt / 8000),
    (earlier.at(-1) ?? 0) / 2,
    Number(earlierCalls.at(-1) === 1),
    (2 * earlier.reduce((sum, value) => sum + value, 0)) / (earlier.length + 3),
  ];
}

export function dot({ indexes, values }: SparseVector, weights: ArrayLike<number>): number {
  let sum = 0;
  for (let at = 0; at < indexes.length; at++) sum += (weights[indexes[at] ?? 0] ?? 0) * (values[at] ?? 0);
  return sum;
}

function hashWords(words: readonly string[]): number[] {
  const buckets = new Set<number>();
  let previous = 0;
  for (const word of words) {
    const hash = fnv1a(word);
    buckets.add(bucketOf(hash)).add(bucketOf(Math.imul(previous + 1, 0x9e3779b1) ^ hash));
    previous = hash;
  }
  return [...buckets];
}

function bucketOf(hash: number): number {
  return (hash ^ (hash >>> 16)) & (WORD_BUCKETS - 1);
}

function fnv1a(word: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < word.length; at++) hash = Math.imul(hash ^ word.charCodeAt(at), 0x01000193);
  return hash;
}
