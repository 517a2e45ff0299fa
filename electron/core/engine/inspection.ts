// What the inspector shows. It is read from storage, so it works for a session that has long ended.
import { type InspectedItem, type Inspection, inspectionSchema } from '../../../shared/inspection.ts';
import { PREVIEW_CHARACTERS } from '../compression/compress.ts';
import type { Dialect } from '../history/dialect.ts';
import { type Entry, openingOf } from '../history/history.ts';
import { blockTokens, tokensIn } from '../history/tokens.ts';
import { type Block, isThinking, type Role, textOf } from '../history/wire.ts';
import { excerptOf } from '../projection/excerpt.ts';
import { blockOf, type HeadPlan } from '../projection/head.ts';
import { isInserted } from '../projection/stable-head.ts';
import { describe } from '../projection/world-view.ts';
import { factsIn } from './journal.ts';
import type { ConversationMemory, ConversationRef } from './memory.ts';
import type { Plan } from './plan.ts';
import { parseState, STATE_NOTE } from './state.ts';

const NOTE = 'inspection';
const MOST_FOLDED = 80;
const MOST_COMPRESSED = 60;

const storedSchema = inspectionSchema.pick({ checkpointAt: true, parts: true, folded: true });
const NO_PARTS = { goal: [], record: [], world: [], lessons: [], lastAction: [] };

function itemOf(
  block: Block,
  role: Role,
  dialect: Dialect,
  callOf: (id: string | undefined) => Block | undefined,
): InspectedItem {
  const text = textOf(block);
  const call = block.type === 'tool_use' ? block : callOf(block.tool_use_id);
  let label = `A block of type ${block.type}`;
  if (call) label = block === call ? dialect.labelOf(call) : `Result of ${dialect.labelOf(call)}`;
  else if (block.type === 'text' && role === 'assistant') label = "The agent's answer";
  else if (block.type === 'text')
    label = role === 'user' && dialect.promptIn(text) ? 'Your words' : `A notice from ${dialect.name}`;
  return { label, tokens: blockTokens(block), preview: text };
}

function partsOf({ request: { history } }: Plan, cut: HeadPlan): Inspection['parts'] {
  const calls = new Map(history.rounds.flatMap((round) => round.calls).map(({ use }) => [use.block.id, use.block]));
  const item = (block: Block, role: Role): InspectedItem =>
    itemOf(block, role, history.dialect, (id) => (id === undefined ? undefined : calls.get(id)));
  const itemsOf = (entries: readonly Entry[]): InspectedItem[] =>
    entries
      .filter(({ block }) => !isThinking(block))
      .map(({ block, message }) => item(block, history.turns[message]?.source.role ?? 'user'));
  const goal = itemsOf(openingOf(history).flatMap((turn) => turn.entries));
  const record: InspectedItem[] = [];
  for (const { role, pieces } of cut.head.stable) {
    for (const block of pieces.map((piece) => blockOf(piece, history))) {
      if (!isInserted(block)) (role === 'assistant' && block.type === 'text' ? record : goal).push(item(block, role));
      else if (block.type === 'tool_result') record.push({ ...item(block, role), label: 'Folded calls' });
    }
  }
  const lines = (label: string, list: readonly string[]): InspectedItem[] =>
    list.length > 0 ? [{ label, tokens: tokensIn(list.join('\n').length), preview: list.join('\n') }] : [];
  return {
    goal: [...goal, ...lines('The task list', cut.view.tasks)],
    record,
    world: cut.view.items,
    lessons: lines('From failed commands', cut.view.lessons),
    lastAction: itemsOf(history.turns.slice(history.rounds[cut.head.rounds]?.from).flatMap((turn) => turn.entries)),
  };
}

function foldedOf({ request: { history } }: Plan, cut: HeadPlan): InspectedItem[] {
  const leftOut = cut.sources.flatMap((source) => {
    const shown = cut.selection.shown.get(source);
    const passages = source.units.filter((unit) => !shown?.units.has(unit));
    const tokens = passages.reduce((sum, passage) => sum + passage.tokens, 0);
    return tokens > 0 ? { source, passages, tokens } : [];
  });
  const smaller = leftOut.sort((a, b) => b.tokens - a.tokens).splice(MOST_FOLDED);
  const items: InspectedItem[] = leftOut.map(({ source, passages, tokens }) => {
    const first = passages
      .slice(0, 10)
      .flatMap(({ from, to }) => Array.from({ length: to - from }, (_, index) => from + index));
    return {
      ...describe(source),
      tokens,
      preview: excerptOf(source.runs, new Set(first), source.kind === 'file' ? history.dialect.listing : undefined)
        .text,
    };
  });
  if (smaller.length > 0) {
    items.push({
      label: `${smaller.length} smaller files and outputs`,
      tokens: smaller.reduce((sum, { tokens }) => sum + tokens, 0),
      preview: smaller.map(({ source }) => describe(source).label).join('\n'),
    });
  }
  const thinking = history.turns
    .flatMap((turn) => turn.entries)
    .reduce((sum, { block, tokens }) => sum + (isThinking(block) ? tokens : 0), 0);
  return thinking > 0
    ? [
        {
          label: 'Earlier thinking',
          tokens: thinking,
          preview: 'The API accepts thinking only after the history that produced it.',
        },
        ...items,
      ]
    : items;
}

export function storeInspection(memory: ConversationMemory, ref: ConversationRef, plan: Plan, cut: HeadPlan): void {
  const stored = {
    form: plan.layout.form,
    checkpointAt: plan.request.at,
    tokens: plan.layout.tokens,
    parts: partsOf(plan, cut),
    folded: foldedOf(plan, cut),
  };
  const shorten = (key: string, value: unknown): unknown =>
    key === 'preview' ? String(value).slice(0, PREVIEW_CHARACTERS) : value;
  memory.writeNote(ref, NOTE, JSON.stringify(stored, shorten));
}

export function readInspection(memory: ConversationMemory, ref: ConversationRef): Inspection | undefined {
  const { last } = parseState(memory.readNote(ref, STATE_NOTE));
  if (!last) return undefined;
  const note = JSON.parse(memory.readNote(ref, NOTE) ?? '{}') as { form?: string; tokens?: number };
  const stored = note.form === last.footprint.form ? storedSchema.safeParse(note).data : undefined;
  const scale = (last.footprint.tokens - last.footprint.preambleTokens) / Math.max(1, last.sentEstimate);
  const scaled = (items: readonly InspectedItem[]): InspectedItem[] =>
    items.map((item) => ({ ...item, tokens: Math.round(item.tokens * scale) }));
  const parts = { ...(stored?.parts ?? NO_PARTS) } as Inspection['parts'];
  for (const part of Object.keys(parts) as (keyof typeof parts)[]) parts[part] = scaled(parts[part]);

  const rewrites = factsIn(
    memory
      .journal(ref)
      .filter(({ kind }) => kind === 'rewrite')
      .slice(-MOST_COMPRESSED),
  );
  const compressed = rewrites.flatMap((fact) => {
    if (fact.kind !== 'rewrite') return [];
    const { label, rules, before, text } = fact.data;
    const savedTokens = Math.round(scale * Object.values(rules).reduce((sum, tokens) => sum + tokens, 0));
    return savedTokens > 0
      ? { label, rules: Object.keys(rules), savedTokens, before, after: text.slice(0, PREVIEW_CHARACTERS) }
      : [];
  });
  return {
    model: last.model,
    checkpointAt: stored?.checkpointAt ?? null,
    parts,
    folded: scaled(stored?.folded ?? []),
    preambleTokens: Math.round(last.footprint.preambleTokens),
    sinceCheckpointTokens: Math.round(scale * (last.sentEstimate - (stored ? (note.tokens ?? 0) : 0))),
    compressed: compressed.reverse(),
  };
}
