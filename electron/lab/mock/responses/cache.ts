import type { Prompt } from './prompt.ts';
import type { ResponsesBody } from './request.ts';

/** Gives the tokens that a request reads from the cache at `now`, in milliseconds, and stores what it leaves there. */
export type ResponsesCache = (body: ResponsesBody, prompt: Prompt, now: number) => number;

const LIFETIME_MS = 30 * 60_000;
const LEAST_TOKENS = 1024;

/** A prefix is stored only where a request ended or set a breakpoint, and lasts half an hour from its last use. */
export function createResponsesCache(): ResponsesCache {
  const usedAt = new Map<string, number>();

  return ({ model, prompt_cache_key: owner }, { positions }, now) => {
    for (const [key, at] of usedAt) if (now - at > LIFETIME_MS) usedAt.delete(key);
    const keyOf = (prefix: string): string => `${model} ${owner} ${prefix}`;
    const hit = positions.findLast(({ prefix }) => usedAt.has(keyOf(prefix)));
    for (const position of positions) {
      const isStored = position === hit || position === positions.at(-1) || position.hasBreakpoint;
      if (isStored && position.tokensSoFar >= LEAST_TOKENS) usedAt.set(keyOf(position.prefix), now);
    }
    return hit?.tokensSoFar ?? 0;
  };
}
