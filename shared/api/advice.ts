// Where a user's use goes, what would cut it, and the changes to a client's settings that do so.
import { z } from 'zod';
import { BREAK_CAUSE_IDS } from '../cache-breaks.ts';
import { CAP_NAMES } from '../caps.ts';
import { clientIdSchema } from '../clients.ts';
import { formatCount } from '../format.ts';
import { currencySchema, limitSchema } from '../plan.ts';
import { route } from './route.ts';

export const ADVICE_IDS = [
  'model',
  'subagent-model',
  'effort',
  'title-model',
  'prompt-suggestions',
  'unused-tools',
  'unused-mcp',
  'skill-listing',
  'instructions',
  'model-switches',
  'compact-sooner',
] as const;
export type AdviceId = (typeof ADVICE_IDS)[number];

/** A share of the use that was looked at, and that amount in the user's currency: as a number, and in words. */
const portion = { share: z.number(), cost: z.number(), amount: z.string() };

const rangeSchema = z.object({ low: z.number(), high: z.number() });
export type ShareRange = z.infer<typeof rangeSchema>;

const adviceSchema = z.object({
  id: z.enum(ADVICE_IDS),
  title: z.string(),
  /** Were this the only change. */
  savedShare: z.number(),
  /** Where the saving rests on public runs, the least and the most that they give. `savedShare` is then their middle. */
  savedRange: rangeSchema.nullable(),
  saved: z.string(),
  /** On top of the pieces before it. These add up to `togetherShare`. */
  addedShare: z.number(),
  /** What has to be true for the saving to come. Null where it is arithmetic. */
  assumes: z.string().nullable(),
  evidence: z.array(z.string()),
  givesUp: z.string(),
  canApply: z.boolean(),
  /** What the user has to do, where no setting does it. */
  byHand: z.string().nullable(),
});
export type Advice = z.infer<typeof adviceSchema>;

/** A cap that is not set, and that would have saved even by the lowest estimate. */
const capAdviceSchema = z.object({
  name: z.enum(CAP_NAMES),
  value: z.string(),
  title: z.string(),
  savedRange: rangeSchema,
  evidence: z.string(),
});
export type CapAdvice = z.infer<typeof capAdviceSchema>;

const appliedSchema = z.object({
  id: z.enum(ADVICE_IDS),
  title: z.string(),
  /** Null for the user's own settings. */
  project: z.string().nullable(),
  settingsPath: z.string(),
  at: z.number(),
  /** What has been measured since. */
  effect: z.string(),
});
export type AppliedAdvice = z.infer<typeof appliedSchema>;

export const PREAMBLE_KINDS = {
  system: 'System prompt',
  tool: 'Tool',
  mcp: 'MCP server',
  skill: 'Skill',
  instructions: 'Instruction file',
} as const;
export type PreambleKind = keyof typeof PREAMBLE_KINDS;

const breakdownSchema = z.object({
  /** Largest first. They add up to the whole. */
  parts: z.array(z.object({ id: z.string(), label: z.string(), ...portion })),
  /** What the part `preamble` is made of. `tokens` is an item's mean size on a call that carries it. */
  preamble: z.array(z.object({ kind: z.string(), name: z.string(), tokens: z.number(), ...portion })),
});
export type UseBreakdown = z.infer<typeof breakdownSchema>;

const breakSchema = z.object({
  at: z.number(),
  sessionId: z.string(),
  /** Whether the ledger has that session, or only a transcript does. */
  inLedger: z.boolean(),
  inSubagent: z.boolean(),
  project: z.string().nullable(),
  /** Which server, tool or file it was, or from which model or effort to which. */
  detail: z.string().nullable(),
  /** Those that were paid for again. */
  tokens: z.number(),
  ...portion,
});
export type CacheBreak = z.infer<typeof breakSchema>;

const breakGroupSchema = z.object({
  cause: z.enum(BREAK_CAUSE_IDS),
  label: z.string(),
  fix: z.string(),
  ...portion,
  /** Newest first. */
  breaks: z.array(breakSchema),
});
export type BreakGroup = z.infer<typeof breakGroupSchema>;

export const OUTPUT_KINDS = { command: 'Command', read: 'File', tool: 'Tool' } as const;
export type OutputKind = keyof typeof OUTPUT_KINDS;

/** All that one command, file or tool put into conversations, and what sending that with every later call cost. */
const outputSchema = z.object({
  kind: z.enum(Object.keys(OUTPUT_KINDS) as OutputKind[]),
  name: z.string(),
  times: z.number(),
  tokens: z.number(),
  ...portion,
});
export type CostlyOutput = z.infer<typeof outputSchema>;

const fileNotes = z.array(z.object({ path: z.string(), reason: z.string() }));

const reportSchema = z.object({
  /** The one that it is about, and all that have work to report on. */
  client: clientIdSchema,
  clients: z.array(clientIdSchema),
  /** Largest saving first. */
  advice: z.array(adviceSchema),
  togetherShare: z.number(),
  togetherRange: rangeSchema.nullable(),
  /** They are no part of `togetherShare`, and may overlap with it. */
  caps: z.array(capAdviceSchema),
  /** What has to be true for their savings to come. */
  capsAssume: z.string(),
  /** One sentence on the advice as a whole, also where there is none. */
  verdict: z.string(),
  /** What was looked at, and how it was priced. */
  basis: z.string(),
  currency: currencySchema,
  /** The one of which a plan's amounts are shares, once its size has been learnt. */
  limits: z.array(limitSchema),
  sessions: z.number(),
  calls: z.number(),
  breakdown: breakdownSchema,
  /** Both costliest first. */
  cacheBreaks: z.array(breakGroupSchema),
  costliest: z.array(outputSchema),
  applied: z.array(appliedSchema),
  /** Every project with recent work, most used first. */
  projects: z.array(z.string()),
  skipped: fileNotes,
  warnings: fileNotes,
});
export type AdviceReport = z.infer<typeof reportSchema>;

const changeSchema = z.object({
  settingsPath: z.string(),
  entries: z.array(z.object({ key: z.string(), value: z.string(), replaces: z.string().nullable() })),
  /** Stronger settings that keep an entry from having its effect. */
  caveats: z.array(z.string()),
});
export type AdviceChange = z.infer<typeof changeSchema>;

const scope = { project: z.string().min(1).nullable() };
const target = z.object({ id: z.enum(ADVICE_IDS), ...scope });

export const adviceApi = {
  report: route('advice.report', z.object({ ...scope, client: clientIdSchema.optional() }), reportSchema),
  /** What `apply` would write, by the report that was last given for the project. */
  preview: route('advice.preview', target, changeSchema),
  /** Writes what was last previewed. Refuses if that is not `change`, or if the settings have changed under it. */
  apply: route('advice.apply', target.extend({ change: changeSchema.optional() }), z.void()),
  /** Like `apply`, it does nothing the second time. */
  undo: route('advice.undo', target, z.void()),
};

/** `0.6%` and `31%`: advice is given from half a percent. */
export function formatShare(share: number): string {
  if (share > 0 && share < 0.0005) return '<0.1%';
  return `${(share * 100).toFixed(Math.abs(share) < 0.0995 ? 1 : 0)}%`;
}

/** `13% to 46%`, or one share where the ends read the same. */
export function formatShareRange({ low, high }: ShareRange): string {
  return [...new Set([low, high].map(formatShare))].join(' to ');
}

export function formatSaving({ savedShare, savedRange }: Pick<Advice, 'savedShare' | 'savedRange'>): string {
  return savedRange ? formatShareRange(savedRange) : formatShare(savedShare);
}

export function describeBasis({ assumes }: Pick<Advice, 'assumes'>): string {
  return assumes === null ? 'Arithmetic: the same work, with fewer tokens to pay for.' : `Assumes that ${assumes}.`;
}

/** One sentence on the breaks as a whole. */
export function describeBreaks(groups: readonly BreakGroup[]): string {
  if (groups.length === 0) return 'Nothing broke the cache.';
  const count = groups.reduce((total, { breaks }) => total + breaks.length, 0);
  const share = groups.reduce((total, group) => total + group.share, 0);
  return `${formatCount(count, 'break')} took ${formatShare(share)} of your use.`;
}
