// Each conversation's traits, from the records of a transcript that are no part of its messages.
import { blockTokens, tokensIn } from '../../../core/history/tokens.ts';
import { blocksOf, isRecord } from '../../../core/history/wire.ts';
import { itemsInNotice, itemsInShape, joinItems, type PreambleItem, SKILLS_HEADING, type Traits } from '../preamble.ts';
import { entryOf, stringOr } from './entries.ts';
import type { TranscriptRecording } from './read.ts';

interface Seen {
  /** Only newer clients record their system prompt and tools. */
  shape?: PreambleItem[];
  notices: PreambleItem[];
  effort: string | null;
}

const OPENING_NOTICES = new Set(['instructions', 'skill_listing', 'deferred_tools_delta']);

export class TraitsReader {
  readonly #seen = new Map<string, Seen>();

  add(record: Record<string, unknown>, conversationId: string): void {
    const { type, shape, attachment, effort } = record;
    // A subagent's shape names it, though it is no sidechain record.
    const id = type === 'api-request-shape' ? stringOr(record.agentId, conversationId) : conversationId;
    const seen = this.#seen.get(id) ?? { notices: [], effort: null };
    this.#seen.set(id, seen);
    if (type === 'api-request-shape' && isRecord(shape)) seen.shape ??= itemsInShape(shape.system, shape.tools);
    else if (type === 'assistant') seen.effort = stringOr(effort, seen.effort);
    else if (isRecord(attachment) && OPENING_NOTICES.has(stringOr(attachment.type, '')))
      seen.notices = seen.notices.concat(itemsInNotice(wordingOf(record, attachment)));
  }

  traitsOf({ conversationId, calls }: TranscriptRecording): Traits {
    const { shape, notices = [], effort = null } = this.#seen.get(conversationId) ?? {};
    const uses = calls.flatMap(({ reply }) => reply.filter(({ type }) => type === 'tool_use'));
    const shapeTokens = tokensIn(shape?.reduce((total, { characters }) => total + characters, 0) ?? 0);
    const opening = calls[0]?.input.flatMap(({ content }) => blocksOf(content)) ?? [];
    return {
      preamble: joinItems(shape ?? [], notices),
      openingTokens: opening.reduce((total, block) => total + blockTokens(block), shapeTokens),
      toolsCalled: [...new Set(uses.map(({ name }) => String(name)))],
      effort,
    };
  }
}

/** Older clients store the facts of a notice, and not its wording. */
function wordingOf(record: Record<string, unknown>, { content, addedNames }: Record<string, unknown>): string {
  const entry = entryOf(record);
  if (entry?.kind === 'notice' && entry.rendered) return entry.text;
  if (typeof content === 'string') return `${SKILLS_HEADING}\n\n${content}`;
  return Array.isArray(addedNames) ? addedNames.filter((name) => typeof name === 'string').join('\n') : '';
}
