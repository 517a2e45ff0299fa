// A mod sends a large event in pieces.
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { ApiError, route } from '../../../shared/api/route.ts';
import { type Handler, handle } from '../../control/support/handler.ts';

const MOST_CHARACTERS = 100_000_000;

const sendRoute = route(
  'mod.send',
  z.object({ id: z.string().max(100), at: z.int().min(0), piece: z.string(), isLast: z.boolean() }),
  z.custom<object>(),
);

export function modRoute(answer: (event: unknown) => Promise<object>): Handler {
  const unfinished = new LRUCache<string, string>({
    maxSize: MOST_CHARACTERS,
    sizeCalculation: (text) => text.length + 1,
    ttl: 60_000,
  });
  return handle(sendRoute, ({ id, at, piece, isLast }) => {
    const before = unfinished.get(id) ?? '';
    unfinished.delete(id);
    if (before.length !== at)
      throw new ApiError(413, `A piece is missing, or the whole is past ${MOST_CHARACTERS / 1e6} MB.`);
    if (!isLast) return unfinished.set(id, before + piece) && {};
    return answer(parsed(before + piece));
  });
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new ApiError(400, 'The pieces are not JSON.');
  }
}
