// What advice needs to know of a conversation, beside its calls' tokens. Only names, sizes and times are kept.
import { z } from 'zod';
import { PREAMBLE_KINDS, type PreambleKind } from '../../../shared/api/advice.ts';

const itemSchema = z.object({
  kind: z.enum(Object.keys(PREAMBLE_KINDS) as PreambleKind[]),
  name: z.string(),
  characters: z.number(),
  /** An MCP server that seems to guard the user, or to ask them. */
  guards: z.boolean().optional(),
});
export type PreambleItem = z.infer<typeof itemSchema>;

/** A call that the client makes for itself, and that a setting can stop. */
const choreSchema = z.object({ at: z.number(), kind: z.enum(['title', 'suggestion']) });
export type Chore = z.infer<typeof choreSchema>;

export const traitsSchema = z.object({
  preamble: z.array(itemSchema),
  /** The estimated size of the first request, to be held against the reported one. Null where it was not seen. */
  openingTokens: z.number().nullable(),
  toolsCalled: z.array(z.string()),
  /** The effort with which it began, and each later one with the time from which it held. */
  effort: z.string().nullable(),
  effortChanges: z.array(z.object({ at: z.number(), effort: z.string().nullable() })).default([]),
  /** Null unless the proxy saw the conversation: no transcript has them. */
  chores: z.array(choreSchema).nullable().default(null),
  /** For a subagent, which kind it is, where it says so itself. */
  agentType: z.string().nullable().default(null),
  /** The subagents that it started, each with the model that it asked for. */
  launches: z
    .array(z.object({ conversationId: z.string(), agentType: z.string(), model: z.string().nullable() }))
    .default([]),
});
export type Traits = z.infer<typeof traitsSchema>;

export const NO_TRAITS: Traits = traitsSchema.parse({
  preamble: [],
  openingTokens: null,
  toolsCalled: [],
  effort: null,
});

/** What one request shows of its conversation. */
export type Sighting =
  | (Pick<Traits, 'preamble' | 'openingTokens' | 'toolsCalled' | 'effort' | 'agentType'> & { at: number })
  | { chore: Chore };

/** Gives back the same object where the request shows nothing new. */
export function withSighting(known: Traits, seen: Sighting): Traits {
  const chores = known.chores ?? [];
  if ('chore' in seen) return { ...known, chores: [...chores, seen.chore] };
  const { at, ...shown } = seen;
  // The preamble stays the first one, which `openingTokens` measured.
  if (known.preamble.length === 0) return { ...known, ...shown, chores };
  const newTools = new Set(shown.toolsCalled.filter((tool) => !known.toolsCalled.includes(tool)));
  const changes = effortAt(known, at) === shown.effort ? [] : [{ at, effort: shown.effort }];
  if (newTools.size + changes.length === 0) return known;
  return {
    ...known,
    toolsCalled: [...known.toolsCalled, ...newTools],
    effortChanges: [...known.effortChanges, ...changes],
  };
}

export function effortAt(traits: Pick<Traits, 'effort' | 'effortChanges'>, at: number): string | null {
  return (traits.effortChanges.findLast((change) => change.at <= at) ?? traits).effort;
}
