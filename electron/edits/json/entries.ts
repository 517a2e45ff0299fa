// Puts Plateau's entries into the text of a settings file, and takes exactly those out again.
import { isDeepStrictEqual } from 'node:util';
import type { Node } from 'jsonc-parser';
import { z } from 'zod';
import type { Edit, Entry } from '../format.ts';
import { append, JsonFault, type JsonPath, nodeAt, remove, replaceNode, sourceOf, valueOf } from './text.ts';

export function addEntries(original: string, wanted: readonly Entry[]): { text: string; edit: Edit } {
  const edit: Edit = { entries: [], created: [] };
  for (const entry of wanted) checkContainers(original, entry);
  let text = original;
  for (const entry of wanted.filter((each) => !hasEntry(original, each))) {
    const containers = containersOf(entry);
    for (const { path, type } of containers.filter((container) => !nodeAt(text, container.path))) {
      text = addMember(text, path, type === 'array' ? [] : {});
      edit.created.push(path);
    }
    const there = nodeAt(text, entry.path);
    const { kind, path, value, member } = entry;
    const replaced = there && kind === 'value' ? { replaced: sourceOf(text, there) } : {};
    edit.entries.push({ kind, path, value, ...(member && { member }), ...replaced });
    if (!there) text = addMember(text, entry.path, entry.value);
    else if (entry.kind === 'item') text = append(text, there, undefined, entry.value);
    else text = replaceNode(text, there, JSON.stringify(entry.value));
  }
  return { text, edit };
}

export function removeEntries(edited: string, { entries, created }: Edit): string {
  let text = edited;
  for (const entry of entries.toReversed()) {
    const node = findEntry(text, entry);
    if (!node) continue;
    const left = leftBy(entry, node);
    text = left === undefined ? remove(text, node) : replaceNode(text, node, left);
  }
  for (const path of created.toReversed()) {
    const container = nodeAt(text, path);
    if (container?.children?.length === 0) text = remove(text, container);
  }
  return text;
}

export function hasEntry(text: string, entry: Entry): boolean {
  return findEntry(text, entry) !== undefined;
}

export function findEntries(text: string, entries: readonly Entry[]): Entry[] {
  return entries.flatMap((entry) => {
    const node = findEntry(text, entry);
    if (!node) return [];
    // A hook that now shares its group with the user's own lies deeper than the entry did, and gets a group again.
    const isInPlace = entry.kind === 'value' || node.parent?.offset === nodeAt(text, entry.path)?.offset;
    return [isInPlace ? { ...entry, value: valueOf(node) } : entry];
  });
}

/** The JSON text that takes the entry's place when it goes, if any does. */
function leftBy({ member, value, replaced }: Entry, node: Node): string | undefined {
  if (!member || (node.value === value && replaced !== undefined)) return replaced;
  const others = membersOf(node, member.separator).filter((each) => each !== member.text);
  return others.length > 0 ? JSON.stringify(others.join(member.separator)) : undefined;
}

function membersOf(node: Node | undefined, separator: string): string[] {
  return typeof node?.value === 'string' ? node.value.split(separator) : [];
}

function findEntry(text: string, entry: Entry): Node | undefined {
  const there = nodeAt(text, entry.path);
  if (entry.member) return membersOf(there, entry.member.separator).includes(entry.member.text) ? there : undefined;
  const candidates = entry.kind === 'value' ? [there] : there?.type === 'array' ? (there.children ?? []) : [];
  const exact = candidates.findLast((node) => isDeepStrictEqual(valueOf(node), entry.value));
  return exact ?? candidates.map((node) => findCommand(node, entry.value)).find(Boolean);
}

const commandSchema = z.object({ command: z.string() });
const groupSchema = z.object({ hooks: z.tuple([commandSchema]) });

/** A hook or a status line is known by its command: the user may have tuned it, or put their own hooks beside it. */
function findCommand(node: Node | undefined, ours: unknown): Node | undefined {
  const command = (groupSchema.safeParse(ours).data?.hooks[0] ?? commandSchema.safeParse(ours).data)?.command;
  if (command === undefined || node?.type !== 'object') return undefined;
  const runsIt = (each: Node): boolean => commandSchema.safeParse(valueOf(each)).data?.command === command;
  if (runsIt(node)) return node;
  const hooks = node.children?.findLast(({ children }) => children?.[0]?.value === 'hooks')?.children?.[1]?.children;
  const hook = hooks?.find(runsIt);
  return hook && hooks?.length === 1 ? node : hook;
}

function containersOf({ kind, path }: Entry): { path: string[]; type: 'object' | 'array' }[] {
  const objects = path.slice(0, -1).map((_, last) => ({ path: path.slice(0, last + 1), type: 'object' as const }));
  return kind === 'item' ? [...objects, { path, type: 'array' }] : objects;
}

function checkContainers(text: string, entry: Entry): void {
  for (const { path, type } of containersOf(entry)) {
    const node = nodeAt(text, path);
    if (node && node.type !== type) throw new JsonFault(text, node.offset, `"${path.join('.')}" must be an ${type}`);
  }
}

function addMember(text: string, path: JsonPath, value: unknown): string {
  return append(text, nodeAt(text, path.slice(0, -1)) as Node, path.at(-1), value);
}
