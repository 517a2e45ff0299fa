// Reads each conversation's traits off the requests that pass, and changes none of them.
import { openingOf, tokensOf } from '../../core/history/history.ts';
import type { ConversationRef } from '../../core/engine/memory.ts';
import type { Content } from '../../core/engine/request.ts';
import { isRecord, textOf } from '../../core/history/wire.ts';
import type { Chore, PreambleItem, Sighting } from '../../core/use/traits.ts';
import { isReminder } from './dialect/notices.ts';
import { itemsInNotice, itemsInShape, joinItems } from './preamble.ts';
import type { ApiCall, Watcher } from '../interfaces/provider.ts';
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
        const notices = openingOf(history).flatMap(({ source, entries }) =>
          entries.map(({ block }) => textOf(block)).filter((text) => source.role === 'system' || isReminder(text)),
        );
        const items = joinItems(itemsInShape(field('system'), tools), notices.flatMap(itemsInNotice));
        preambles.set(tools, items);
        return items;
      }

      const before = lastOf(reading.caller)?.history.rounds ?? [];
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
        };
      });
      return reading;
    },
  };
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
