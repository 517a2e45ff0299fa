// Reads each conversation's traits off the requests that pass, and changes none of them.
import { type History, openingOf, tokensOf } from '../../core/history/history.ts';
import type { Content } from '../../core/engine/request.ts';
import { type Block, isRecord, textOf } from '../../core/history/wire.ts';
import type { Shape } from '../../core/use/changes.ts';
import type { Chore, PreambleItem } from '../../core/use/traits.ts';
import { isReminder } from './dialect/notices.ts';
import { itemsInNotice, itemsInShape, joinItems } from './preamble.ts';
import type { ApiCall, Watcher } from '../interfaces/provider.ts';
import { shapeOfNotice, shapeOfSystem, shapeOfThinking, shapeOfTools } from './shape.ts';
import { claudeClient } from './wire/client.ts';

export function watchedClient(seen: Watcher): typeof claudeClient {
  /** By the request's list of tools, which stays the same object for as long as its bytes do. */
  const preambles = new WeakMap<object, PreambleItem[]>();
  return {
    ...claudeClient,
    *read(call, lastOf) {
      const reading = yield* claudeClient.read(call, lastOf);
      const at = Math.round(call.at);
      const chore = 'content' in reading ? suggestionIn(reading.content) : titleIn(call);
      if (chore) seen(reading.caller, () => ({ chore: { at, kind: chore } }));
      if (!('content' in reading) || reading.content.kind !== 'turn') return reading;
      const { history, envelope } = reading.content;
      const field = (name: string): unknown => reading.source.parsed.fields.get(name)?.value;

      function preamble(): PreambleItem[] {
        const tools = field('tools');
        if (!Array.isArray(tools)) return [];
        const known = preambles.get(tools);
        if (known) return known;
        const items = joinItems(
          itemsInShape(field('system'), tools),
          noticesIn(history).map(textOf).flatMap(itemsInNotice),
        );
        preambles.set(tools, items);
        return items;
      }

      const last = lastOf(reading.caller)?.history;
      const before = last?.rounds ?? [];
      const roundsSeen = before.findLastIndex((round, index) => history.rounds[index] === round) + 1;
      seen(reading.caller, () => {
        const config = field('output_config');
        return {
          at,
          agentType: reading.caller.agentType,
          preamble: preamble(),
          openingTokens: history.rounds.length === 0 ? envelope.preambleTokens + tokensOf(history) : null,
          toolsCalled: history.rounds
            .slice(Math.max(0, roundsSeen - 1))
            .flatMap(({ calls }) => calls.map(({ use }) => String(use.block.name))),
          effort: isRecord(config) && typeof config.effort === 'string' ? config.effort : null,
          shape: [
            ...once(field('tools'), shapeOfTools),
            ...once(field('system'), shapeOfSystem),
            ...shapeOfThinking(field('thinking')),
            ...noticesIn(history).flatMap((block) => once(block, () => shapeOfNotice(textOf(block)))),
          ],
          isHistoryEdited: last !== undefined && !continues(history, last),
        };
      });
      return reading;
    },
  };
}

const shapes = new WeakMap<object, Shape>();

/** A part of a request stays the same object for as long as its bytes do, so it is hashed once. */
function once(part: unknown, shapeOf: (part: unknown) => Shape): Shape {
  if (typeof part !== 'object' || part === null) return shapeOf(part);
  const shape = shapes.get(part) ?? shapeOf(part);
  shapes.set(part, shape);
  return shape;
}

/** Those with which the client opens the conversation. */
function noticesIn(history: History): Block[] {
  return openingOf(history).flatMap(({ source, entries }) =>
    entries.map(({ block }) => block).filter((block) => source.role === 'system' || isReminder(textOf(block))),
  );
}

/** Whether all is as it was up to the earlier history's last reply. What follows that may be a side question. */
function continues(history: History, earlier: History): boolean {
  const position = earlier.rounds.at(-1)?.start;
  return position === undefined || history.entries[position]?.anchor === earlier.entries[position]?.anchor;
}

function suggestionIn({ kind, history }: Content): Chore['kind'] | undefined {
  const added = kind === 'side-question' ? history.rounds.at(-1)?.answers.flatMap(({ entries }) => entries) : [];
  return added?.some(({ block }) => block.text?.startsWith('[SUGGESTION MODE')) ? 'suggestion' : undefined;
}

/** The form in which the client wants its answer. Inside a string of the request, these quotes would be escaped. */
const TITLE_SCHEMA = '"properties":{"title":{"type":"string"}}';

function titleIn({ route, body }: ApiCall): Chore['kind'] | undefined {
  return route === 'reply' && body.includes(TITLE_SCHEMA) ? 'title' : undefined;
}
