// Each conversation's traits, from the records of a transcript that are no part of its messages.
import { blockTokens, tokensIn } from '../../../core/history/tokens.ts';
import { blocksOf, isRecord } from '../../../core/history/wire.ts';
import type { Shape } from '../../../core/use/changes.ts';
import { outputsIn } from '../../../core/use/outputs.ts';
import { effortAt, type PreambleItem, type Traits } from '../../../core/use/traits.ts';
import { claudeDialect } from '../dialect/index.ts';
import { GENERAL_AGENT, itemsInNotice, itemsInShape, joinItems, SKILLS_HEADING } from '../preamble.ts';
import { ChangeReader } from './changes.ts';
import { entryOf, stringOr } from './entries.ts';
import type { TranscriptCall } from '../../interfaces/transcripts.ts';

interface Seen extends Pick<Traits, 'effort' | 'effortChanges' | 'agentType'> {
  /** Only newer clients record their system prompt and tools. */
  shape?: PreambleItem[];
  notices: PreambleItem[];
  /** When the last input was ready, which is when the next request left. */
  sentAt: number;
  /** The conversation of each subagent, by the id of the call that started it. */
  launched: Map<unknown, string>;
  changeReader: ChangeReader;
}

const OPENING_NOTICES = new Set(['instructions', 'skill_listing', 'deferred_tools_delta']);
const LAUNCHING_TOOLS = new Set<unknown>(['Agent', 'Task']);

export class TraitsReader {
  readonly #seen = new Map<string, Seen>();
  readonly #shapes = new Map<unknown, Shape>();

  add(record: Record<string, unknown>, conversationId: string): void {
    const { type, shape, attachment } = record;
    // The records of a subagent's requests name it, though they are no sidechain records.
    const isOfRequest = type === 'api-request-shape' || type === 'api-request';
    const seen = this.#of(isOfRequest ? stringOr(record.agentId, conversationId) : conversationId);
    seen.changeReader.add(record, seen.sentAt);
    if (type === 'api-request-shape' && isRecord(shape)) seen.shape ??= itemsInShape(shape.system, shape.tools);
    else if (type === 'user') noteInput(seen, record);
    else if (type === 'assistant') noteReply(seen, record);
    else if (isRecord(attachment) && OPENING_NOTICES.has(stringOr(attachment.type, '')))
      seen.notices = seen.notices.concat(itemsInNotice(wordingOf(record, attachment)));
  }

  traitsOf(conversationId: string, calls: readonly TranscriptCall[]): Traits {
    const { shape, notices, effort, effortChanges, agentType, launched, changeReader } = this.#of(conversationId);
    const uses = calls.flatMap(({ reply }) => reply.filter(({ type }) => type === 'tool_use'));
    const shapeTokens = tokensIn(shape?.reduce((total, { characters }) => total + characters, 0) ?? 0);
    const opening = calls[0]?.input.flatMap(({ content }) => blocksOf(content)) ?? [];
    return {
      preamble: joinItems(shape ?? [], notices),
      openingTokens: opening.reduce((total, block) => total + blockTokens(block), shapeTokens),
      toolsCalled: [...new Set(uses.map(({ name }) => String(name)))],
      effort,
      effortChanges,
      chores: null,
      shape: [],
      changes: changeReader.changes,
      outputs: outputsIn(calls, claudeDialect),
      agentType,
      launches: uses.flatMap(({ id, name, input }) => {
        const child = launched.get(id);
        if (child === undefined || !LAUNCHING_TOOLS.has(name) || !isRecord(input)) return [];
        const asked = { agentType: stringOr(input.subagent_type, GENERAL_AGENT), model: stringOr(input.model, null) };
        return [{ conversationId: child, ...asked }];
      }),
    };
  }

  #of(conversationId: string): Seen {
    const seen = this.#seen.get(conversationId) ?? {
      notices: [],
      effort: null,
      effortChanges: [],
      agentType: null,
      sentAt: 0,
      launched: new Map(),
      changeReader: new ChangeReader(this.#shapes),
    };
    this.#seen.set(conversationId, seen);
    return seen;
  }
}

function noteInput(seen: Seen, { timestamp, toolUseResult, message }: Record<string, unknown>): void {
  seen.sentAt = Date.parse(stringOr(timestamp, '')) || seen.sentAt;
  const child = isRecord(toolUseResult) && stringOr(toolUseResult.agentId, undefined);
  const result: unknown = isRecord(message) && Array.isArray(message.content) && message.content[0];
  if (child && isRecord(result)) seen.launched.set(result.tool_use_id, child);
}

function noteReply(seen: Seen, record: Record<string, unknown>): void {
  seen.agentType ??= stringOr(record.attributionAgent, null);
  const effort = stringOr(record.effort, undefined);
  if (effort === undefined) return;
  if (seen.effort === null) seen.effort = effort;
  else if (effort !== effortAt(seen, Infinity)) seen.effortChanges.push({ at: seen.sentAt, effort });
}

/** Older clients store the facts of a notice, and not its wording. */
function wordingOf(record: Record<string, unknown>, { content, addedNames }: Record<string, unknown>): string {
  const entry = entryOf(record);
  if (entry?.kind === 'notice' && entry.rendered) return entry.text;
  if (typeof content === 'string') return `${SKILLS_HEADING}\n\n${content}`;
  return Array.isArray(addedNames) ? addedNames.filter((name) => typeof name === 'string').join('\n') : '';
}
