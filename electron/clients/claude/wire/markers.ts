// Where the cache markers go. The client's own stay; one more keeps the stable head cached, because an entry exists
// only where a request has put a marker and lives only while requests use it.
import type { History } from '../../../core/history/history.ts';
import type { ParsedRequest } from './request.ts';
import { type Block, isRecord, isThinking } from '../../../core/history/wire.ts';
import { blockOf } from '../../../core/projection/head.ts';
import type { Extension } from '../../../core/cost/cache.ts';
import { isSentTurn, type Layout, type SentMessage } from '../../../core/engine/layout.ts';
import { type CacheLifetime } from './cache.ts';

const MOST_MARKERS = 4;

export interface Marker {
  /** A top-level field, or the index of a sent message. */
  place: 'tools' | 'system' | number;
  block: number;
  /** The value of `cache_control` that the client wrote there. */
  written: unknown;
  /** Undefined takes the marker away. */
  lifetime: CacheLifetime | undefined;
}

function lifetimeIn(marker: unknown): CacheLifetime | undefined {
  if (!isRecord(marker)) return undefined;
  return marker.ttl === '1h' ? '1h' : '5m';
}

function markersIn(place: Marker['place'], blocks: unknown): Marker[] {
  return (Array.isArray(blocks) ? blocks : []).flatMap((value: unknown, block) => {
    const written = isRecord(value) ? value.cache_control : undefined;
    return written ? { place, block, written, lifetime: lifetimeIn(written) } : [];
  });
}

/** How long the client caches its messages. Undefined where it does not. */
export function clientLifetime(request: ParsedRequest, history: History): CacheLifetime | undefined {
  const marked = history.entries.findLast(({ block }) => block.cache_control);
  return lifetimeIn(request.fields.get('cache_control')?.value ?? marked?.block.cache_control);
}

function lastMarkable(
  messages: readonly SentMessage[],
  count: number,
  history: History,
): Pick<Marker, 'place' | 'block'> | undefined {
  const markable = (block: Block): boolean => !isThinking(block) && block.text !== '';
  for (let place = count - 1; place >= 0; place--) {
    const message = messages[place];
    if (!message) continue;
    const sent = isSentTurn(message);
    if ((sent ? message.turn.source : message.fields)?.clear_at !== undefined) continue;
    const blocks = sent
      ? message.blocks.map(({ entry }) => entry.block)
      : message.pieces.map((piece) => blockOf(piece, history));
    const block = blocks.findLastIndex(markable);
    if (block >= 0) return { place, block };
  }
  return undefined;
}

export interface MarkerWishes {
  /** The lengths, in messages, of the prefixes to keep cached: the most wanted first. */
  prefixes: readonly number[];
  lifetime: CacheLifetime;
  extension: Extension;
}

/** Only the markers that differ from the client's. */
export function markerChanges(
  request: ParsedRequest,
  history: History,
  layout: Layout,
  wishes: MarkerWishes,
): Marker[] {
  const preamble = (['tools', 'system'] as const).flatMap((place) =>
    markersIn(place, request.fields.get(place)?.value),
  );
  const inMessages: Marker[] = [];
  layout.messages.forEach((message, place) => {
    if (isSentTurn(message) && message.blocks.some(({ entry }) => entry.block.cache_control)) {
      inMessages.push(
        ...markersIn(
          place,
          message.blocks.map(({ entry }) => entry.block),
        ),
      );
    }
  });
  const automatic = lifetimeIn(request.fields.get('cache_control')?.value);
  let free = MOST_MARKERS - preamble.length - inMessages.length - (automatic ? 1 : 0);
  for (const count of wishes.prefixes) {
    const spot = lastMarkable(layout.messages, count, history);
    if (!spot || inMessages.some(({ place, block }) => place === spot.place && block === spot.block)) continue;
    if (free > 0) free--;
    else {
      // The preamble's last marker covers what its earlier ones do.
      const [spare, ...rest] = preamble.filter((marker) => marker.lifetime);
      if (!spare || rest.length === 0) break;
      spare.lifetime = undefined;
    }
    inMessages.push({ ...spot, written: undefined, lifetime: wishes.lifetime });
  }

  const all = [...preamble, ...inMessages.sort((a, b) => Number(a.place) - Number(b.place) || a.block - b.block)];
  const inHead = ({ place }: Marker): boolean => typeof place === 'string' || place < layout.stableMessages;
  // A longer lifetime may not come after a shorter one.
  let hour = wishes.extension === 'all' || automatic === '1h';
  for (const marker of all.toReversed().filter(({ lifetime }) => lifetime)) {
    hour ||= marker.lifetime === '1h' || (wishes.extension === 'head' && inHead(marker));
    if (hour) marker.lifetime = '1h';
  }
  return all.filter(({ lifetime, written }) => lifetime !== lifetimeIn(written));
}
