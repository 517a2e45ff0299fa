// A project's own names: what a model cannot write correctly unless it can see it.
import { type Block, textOf } from '../../core/history/wire.ts';

/**
 * A name's hash, small enough for the engine to hold unboxed. A long session meets tens of thousands of names, and
 * as strings they would outweigh its whole history. A collision only takes one name for another.
 */
export type Name = number;

const NAME_LENGTH = { least: 6, most: 80 };
const [OTHER, LOWER, UPPER, DIGIT, UNDERSCORE] = [0, 1, 2, 3, 4];
const CLASSES = Uint8Array.from(
  { length: 128 },
  (_, code) => [/[a-z]/, /[A-Z]/, /\d/, /_/].findIndex((pattern) => pattern.test(String.fromCharCode(code))) + 1,
);

/** Adds the words that are in camel or snake case, or have digits among their letters, as hashes do. */
export function collectNames(text: string, into: Set<Name>): Set<Name> {
  let hash = 0;
  let length = 0;
  let compound = false;
  /** The class of the last character, and of the last one that differed from it. */
  let last = OTHER;
  let before = OTHER;
  for (let at = 0; at <= text.length; at++) {
    const code = at < text.length ? text.charCodeAt(at) : 0;
    const kind = code < 128 ? (CLASSES[code] ?? OTHER) : OTHER;
    if (kind === OTHER) {
      if (compound && length >= NAME_LENGTH.least && length <= NAME_LENGTH.most) into.add(hash & 0x3fffffff);
      hash = length = 0;
      compound = false;
    } else {
      hash = Math.imul(hash ^ code, 0x9e3779b1) ^ (hash >>> 15);
      length++;
      if (kind === UPPER && last === LOWER) compound = true;
      else if (kind === LOWER && last === DIGIT && before === LOWER) compound = true;
      else if (kind !== UNDERSCORE && last === UNDERSCORE && before !== OTHER) compound = true;
    }
    if (kind !== last) before = last;
    last = kind;
  }
  return into;
}

const namesByBlock = new WeakMap<Block, readonly Name[]>();

/** Each once. */
export function namesOf(block: Block): readonly Name[] {
  const names = namesByBlock.get(block) ?? [...collectNames(textOf(block), new Set())];
  namesByBlock.set(block, names);
  return names;
}
