// What the Inspector shows of a conversation's latest request. Its text is in memory only, and its sizes are stored.
import {
  type InspectedItem,
  type Inspection,
  inspectionSchema,
  type ItemText,
  PARTS,
  sentItemsOf,
} from '../../../shared/inspection.ts';
import { PREVIEW_CHARACTERS } from '../compression/compress.ts';
import { tokensIn } from '../history/tokens.ts';
import { filesInView } from '../projection/in-view.ts';
import { factsIn } from './journal.ts';
import type { ConversationMemory, ConversationRef } from './memory.ts';
import type { Draft } from './draft.ts';
import { exactTextOf, type Item, itemsOf } from './request-items.ts';
import { STATE_NOTE, type State } from './state.ts';
import { readSizes, readState } from './stored.ts';

/** A request that is still in memory. */
export interface HeldRequest {
  draft: Draft;
  preamble: { label: string; text: string }[];
}

const NOTE = 'inspection';
const MOST_FOLDED = 80;
const MOST_COMPRESSED = 60;
const HINT_CHARACTERS = 200;

/** Sizes are estimates, yet to be scaled. Release 0.1 stored only a checkpoint's parts and what it folded. */
const listsSchema = inspectionSchema
  .pick({ checkpointAt: true, parts: true, folded: true })
  .extend(inspectionSchema.pick({ preamble: true, since: true, files: true, unfitPins: true }).partial().shape);
type Lists = typeof listsSchema._output;

const sumOf = (items: readonly Pick<InspectedItem, 'tokens'>[]): number =>
  items.reduce((sum, { tokens }) => sum + tokens, 0);
const byPart = (of: (part: Item['group']) => InspectedItem[]): Inspection['parts'] =>
  Object.fromEntries(PARTS.map((part) => [part, of(part)])) as Inspection['parts'];

function listsOf({ draft: { request, layout }, preamble }: HeldRequest, hintCharacters: number): Lists {
  const groups = Map.groupBy(itemsOf(request, layout), ({ group }) => group);
  const listed = (group: Item['group']): InspectedItem[] =>
    (groups.get(group) ?? []).map(({ group: _group, sent, client, ...item }) => {
      const block = sent ?? client;
      return {
        ...item,
        preview: block && hintCharacters > 0 ? exactTextOf(block).slice(0, hintCharacters).toWellFormed() : '',
      };
    });
  const { Thinking: thinking = [], other = [] } = Object.groupBy(listed('folded'), ({ label }) =>
    label === 'Thinking' ? label : 'other',
  );
  const smaller = other.sort((a, b) => b.tokens - a.tokens).splice(MOST_FOLDED);
  const together = (label: string, items: InspectedItem[]): InspectedItem[] =>
    items.length > 0 ? [{ label, tokens: sumOf(items), preview: '' }] : [];
  const head = layout.checkpoint?.head;
  return {
    checkpointAt: (head && layout.checkpoint?.at) ?? null,
    preamble: preamble.map(({ label, text }, index) => ({
      id: `preamble ${index}`,
      label,
      tokens: tokensIn(text.length),
      preview: '',
    })),
    parts: byPart(listed),
    since: listed('since'),
    folded: [
      ...together('Earlier thinking', thinking),
      ...other,
      ...together(`${smaller.length} smaller blocks`, smaller),
    ],
    files: Object.fromEntries(filesInView(request.history, head, request.project)),
    unfitPins: head?.unfitPins ?? [],
  };
}

export function storeSizes(memory: ConversationMemory, ref: ConversationRef, held: HeldRequest): void {
  const { layout } = held.draft;
  memory.writeNote(ref, NOTE, JSON.stringify({ form: layout.form, tokens: layout.tokens, ...listsOf(held, 0) }));
}

/** The list is stored when a prompt ends and at a checkpoint, so later calls show as one sum. */
function storedLists(memory: ConversationMemory, ref: ConversationRef, last: NonNullable<State['last']>): Lists {
  const note = readSizes(memory.readNote(ref, NOTE));
  const isEarlier = note.form === last.footprint.form && (note.tokens ?? 0) <= last.sentEstimate;
  const stored = isEarlier ? listsSchema.safeParse(note).data : undefined;
  const tokens = last.sentEstimate - (stored ? (note.tokens ?? 0) : 0);
  const later = tokens > 0 ? [{ label: stored ? 'Later messages' : 'All messages', tokens, preview: '' }] : [];
  return {
    checkpointAt: null,
    parts: byPart(() => []),
    folded: [],
    ...stored,
    since: [...(stored?.since ?? []), ...later],
    files: later.length > 0 ? null : stored?.files,
  };
}

/** Scales items to a whole number of tokens, with no rounding lost. */
function scaler(estimate: number, total: number): (items: readonly InspectedItem[]) => InspectedItem[] {
  let soFar = 0;
  const at = (): number => Math.round((soFar * total) / (estimate || 1));
  return (items) =>
    items.map((item) => {
      const before = at();
      soFar += item.tokens;
      return { ...item, tokens: at() - before };
    });
}

export function inspect(
  memory: ConversationMemory,
  ref: ConversationRef,
  held: HeldRequest | undefined,
): Inspection | undefined {
  const { last, refetched } = readState(memory.readNote(ref, STATE_NOTE));
  const lists = held ? listsOf(held, HINT_CHARACTERS) : last && storedLists(memory, ref, last);
  const planned = held?.draft.footprint;
  const isAnswered = !planned || (last?.footprint.anchor === planned.anchor && last.footprint.form === planned.form);
  const footprint = isAnswered ? last?.footprint : planned;
  if (!lists || !footprint) return undefined;

  const { parts, since = [], folded, files = null, unfitPins = [], checkpointAt } = lists;
  const [tokens, preambleTokens] = [Math.round(footprint.tokens), Math.round(footprint.preambleTokens)];
  const preamble = lists.preamble?.length
    ? lists.preamble
    : [{ label: 'System prompt and tools', tokens: 1, preview: '' }];
  const estimate = sumOf(sentItemsOf({ preamble: [], parts, since }));
  const scaled = scaler(estimate, tokens - preambleTokens);
  const sent = { parts: byPart((part) => scaled(parts[part as keyof typeof parts])), since: scaled(since) };
  return {
    model: held?.draft.request.model ?? last?.model ?? '',
    requestAt: footprint.at,
    tokens,
    hasText: held !== undefined,
    checkpointAt,
    preamble: scaler(sumOf(preamble), preambleTokens)(preamble),
    ...sent,
    folded: scaled(folded),
    preambleTokens,
    sinceCheckpointTokens: sumOf(sent.since),
    files,
    unfitPins,
    refetched: refetched.toReversed(),
    compressed: compressedOf(memory, ref, (tokens - preambleTokens) / (estimate || 1)),
  };
}

function compressedOf(memory: ConversationMemory, ref: ConversationRef, scale: number): Inspection['compressed'] {
  const rewrites = memory.journal(ref).filter(({ kind }) => kind === 'rewrite');
  return factsIn(rewrites.slice(-MOST_COMPRESSED).reverse()).flatMap((fact) => {
    if (fact.kind !== 'rewrite') return [];
    const { label, rules, before, text } = fact.data;
    const savedTokens = Math.round(scale * Object.values(rules).reduce((sum, tokens) => sum + tokens, 0));
    return savedTokens > 0
      ? { label, rules: Object.keys(rules), savedTokens, before, after: text.slice(0, PREVIEW_CHARACTERS) }
      : [];
  });
}

export function textOfItem({ draft: { request, layout }, preamble }: HeldRequest, id: string): ItemText | undefined {
  const text = preamble.find((_, index) => id === `preamble ${index}`)?.text;
  if (text !== undefined) return { sent: text, client: text };
  const item = itemsOf(request, layout).find((each) => each.id === id);
  return (
    item && { sent: item.sent ? exactTextOf(item.sent) : null, client: item.client ? exactTextOf(item.client) : null }
  );
}
