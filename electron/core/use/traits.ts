// What advice needs to know of a conversation, beside its calls' tokens. Only names, sizes and times are kept.
import { z } from 'zod';
import { PREAMBLE_KINDS, type PreambleKind } from '../../../shared/api/advice.ts';
import { changeSchema, changesBetween, shapeSchema } from './changes.ts';
import { outputSchema } from './outputs.ts';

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
  /** That of the last request which the proxy saw, and all that has changed from one request to the next. */
  shape: shapeSchema.default([]),
  changes: z.array(changeSchema).default([]),
  /** Only a transcript has them, so they are never stored. */
  outputs: z.array(outputSchema).default([]),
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
  | (Pick<Traits, 'preamble' | 'openingTokens' | 'toolsCalled' | 'effort' | 'agentType'> & {
      at: number;
      shape?: Traits['shape'];
      isHistoryEdited?: boolean;
    })
  | { chore: Chore };

const MOST_CHANGES_KEPT = 200;

/** Gives back the same object where the request shows nothing new. */
export function withSighting(known: Traits, seen: Sighting): Traits {
  const chores = known.chores ?? [];
  if ('chore' in seen) return { ...known, chores: [...chores, seen.chore] };
  const { at, shape = known.shape, isHistoryEdited, ...shown } = seen;
  // The preamble stays the first one, which `openingTokens` measured.
  if (known.preamble.length === 0) return { ...known, ...shown, shape, chores };
  const newTools = new Set(shown.toolsCalled.filter((tool) => !known.toolsCalled.includes(tool)));
  const efforts = effortAt(known, at) === shown.effort ? [] : [{ at, effort: shown.effort }];
  const changes = changesBetween(known.shape, shape, at);
  if (isHistoryEdited) changes.push({ at, cause: 'messages', name: '' });
  if (newTools.size + efforts.length + changes.length === 0 && shape.length === known.shape.length) return known;
  return {
    ...known,
    toolsCalled: [...known.toolsCalled, ...newTools],
    effortChanges: [...known.effortChanges, ...efforts],
    shape,
    changes: [...known.changes, ...changes].slice(-MOST_CHANGES_KEPT),
  };
}

export function effortAt(traits: Pick<Traits, 'effort' | 'effortChanges'>, at: number): string | null {
  return (traits.effortChanges.findLast((change) => change.at <= at) ?? traits).effort;
}
