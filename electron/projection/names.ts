// A project's own names: what a model cannot write correctly unless it can see it.
import { type Block, textOf } from '../conversation/wire.ts';

const WORD = /\w{6,80}/g;
const COMPOUND = /[a-z][A-Z]|[A-Za-z]_[A-Za-z]|[a-z]\d+[a-z]/;

/** Identifiers in camel or snake case, and hashes. Each once. */
export function namesIn(text: string): string[] {
  const names = new Set<string>();
  for (const word of text.match(WORD) ?? []) if (COMPOUND.test(word)) names.add(word);
  return [...names];
}

const namesByBlock = new WeakMap<Block, readonly string[]>();

export function namesOf(block: Block): readonly string[] {
  const names = namesByBlock.get(block) ?? namesIn(textOf(block));
  namesByBlock.set(block, names);
  return names;
}
