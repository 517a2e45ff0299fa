// A call as a row of the `calls` table, and back.
import type { Call } from '../../shared/api/sessions.ts';
import type { CallCosts, CallRecord, Estimates } from '../../shared/calls.ts';
import { localDay } from '../../shared/format.ts';
import { promptTokens, type Usage } from '../../shared/usage.ts';
import type { Unweighted } from '../core/cost/plan.ts';

export interface UsageColumns {
  input: number;
  cache_read: number;
  cache_write_5m: number;
  cache_write_1h: number;
  output: number;
}

export const DOLLAR_COLUMNS = [
  'cost_usd',
  'baseline_usd',
  'reads_usd',
  'writes_usd',
  'output_usd',
  'compression_usd',
  'lifetime_usd',
  'projection_usd',
  'would_save_usd',
] as const;
export type DollarColumns = Record<(typeof DOLLAR_COLUMNS)[number], number>;

const USE_ARMS = ['used', 'saved', 'would_save'] as const;
const USE_PARTS = ['written', 'read', 'output'] as const;
type UseArm = (typeof USE_ARMS)[number];

/** Plan use before its weights. All are 0 for a call at list prices. */
export const USE_COLUMNS = USE_ARMS.flatMap((arm) => USE_PARTS.map((part) => `${arm}_${part}` as const));
export type UseColumns = Record<(typeof USE_COLUMNS)[number], number>;

export function useIn(row: UseColumns, arm: UseArm): Unweighted {
  return { written: row[`${arm}_written`], read: row[`${arm}_read`], output: row[`${arm}_output`] };
}

export function toUseColumns(use: Record<UseArm, Unweighted> | undefined): UseColumns {
  const cells = USE_ARMS.flatMap((arm) => USE_PARTS.map((part) => [`${arm}_${part}`, use?.[arm][part] ?? 0]));
  return Object.fromEntries(cells) as UseColumns;
}

type CostColumns = Record<keyof DollarColumns | 'restore_usd', number | null>;
type PackedUsage = [number, number, number, number, number];

export interface CallRow extends UsageColumns, CostColumns, UseColumns {
  id: number;
  session_id: string;
  conversation_id: string;
  at: number;
  day: string;
  kind: Call['kind'];
  model: string;
  login: Call['login'];
  currency: Call['currency'];
  web_searches: number;
  held_tokens: number;
  uncut_cached_until: number;
  baseline_compacted: number;
  status: number;
  ending: NonNullable<Call['ending']> | null;
  via: 'mod' | null;
  extra_usage: string;
  price_factor: number;
  estimates: string;
  context_tokens: number;
  baseline_context_tokens: number;
  saved_tokens: number;
  compressed_by_rule: string;
  strategy: Call['strategy'];
  level: Call['level'];
  action: Call['decision']['action'];
  reason: string;
  detail: string;
  refetch: number;
  cache_miss: number;
}

/** False for a call that was refused or never answered, which cost nothing and so saved nothing. */
export function wasBilled({ usage, extraUsage }: Pick<CallRecord, 'usage' | 'extraUsage'>): boolean {
  return promptTokens(usage) + usage.output > 0 || extraUsage.length > 0;
}

export function toRow(call: CallRecord, costs: CallCosts | null, use: UseColumns): Omit<CallRow, 'id'> {
  const { usage } = call;
  return {
    session_id: call.sessionId,
    conversation_id: call.conversationId,
    at: Math.round(call.at),
    day: localDay(call.at),
    kind: call.kind,
    model: call.model,
    login: call.login,
    currency: call.currency,
    web_searches: call.webSearches ?? 0,
    held_tokens: call.heldTokens,
    uncut_cached_until: call.uncutCachedUntil ?? 0,
    baseline_compacted: Number(call.baselineCompacted),
    status: call.status,
    ending: call.ending ?? null,
    via: call.via ?? null,
    input: usage.input,
    cache_read: usage.cacheRead,
    cache_write_5m: usage.cacheWrite5m,
    cache_write_1h: usage.cacheWrite1h,
    output: usage.output,
    extra_usage: JSON.stringify(call.extraUsage),
    price_factor: call.priceFactor,
    estimates: packEstimates(call.estimates),
    context_tokens: call.contextTokens,
    baseline_context_tokens: call.baselineContextTokens,
    saved_tokens: wasBilled(call) ? Math.round(promptTokens(call.estimates.direct) - promptTokens(usage)) : 0,
    compressed_by_rule: JSON.stringify(call.compressedByRule),
    strategy: call.strategy,
    level: call.level,
    action: call.decision.action,
    reason: call.decision.reason,
    detail: call.decision.detail,
    refetch: Number(call.refetch),
    cache_miss: Number(call.cacheMiss),
    ...toCostColumns(costs),
    ...use,
  };
}

export function toCostColumns(costs: CallCosts | null): CostColumns {
  return {
    cost_usd: costs?.costUsd ?? null,
    baseline_usd: costs?.baselineUsd ?? null,
    reads_usd: costs?.split.reads ?? null,
    writes_usd: costs?.split.writes ?? null,
    output_usd: costs?.split.output ?? null,
    compression_usd: costs?.savedByLayer.compression ?? null,
    lifetime_usd: costs?.savedByLayer.lifetime ?? null,
    projection_usd: costs?.savedByLayer.projection ?? null,
    would_save_usd: costs?.wouldSaveUsd ?? null,
    restore_usd: costs?.restoreUsd ?? null,
  };
}

export function toCall(row: CallRow): Call {
  return {
    id: row.id,
    at: row.at,
    conversationId: row.conversation_id,
    kind: row.kind,
    model: row.model,
    login: row.login,
    currency: row.currency,
    ...(row.web_searches > 0 && { webSearches: row.web_searches }),
    heldTokens: row.held_tokens,
    ...(row.uncut_cached_until > 0 && { uncutCachedUntil: row.uncut_cached_until }),
    baselineCompacted: row.baseline_compacted === 1,
    status: row.status,
    ending: row.ending ?? undefined,
    via: row.via ?? undefined,
    usage: toUsage(row),
    extraUsage: JSON.parse(row.extra_usage) as Call['extraUsage'],
    priceFactor: row.price_factor,
    contextTokens: row.context_tokens,
    baselineContextTokens: row.baseline_context_tokens,
    compressedByRule: JSON.parse(row.compressed_by_rule) as Call['compressedByRule'],
    strategy: row.strategy,
    level: row.level,
    decision: { action: row.action, reason: row.reason, detail: row.detail },
    refetch: row.refetch === 1,
    cacheMiss: row.cache_miss === 1,
    costs: isPriced(row) ? { ...toDollars(row), restoreUsd: row.restore_usd ?? 0 } : null,
  };
}

function isPriced(row: CallRow): row is CallRow & DollarColumns {
  return row.cost_usd !== null;
}

export function toUsage(row: UsageColumns): Usage {
  return {
    input: row.input,
    cacheRead: row.cache_read,
    cacheWrite5m: row.cache_write_5m,
    cacheWrite1h: row.cache_write_1h,
    output: row.output,
  };
}

export function toDollars(row: DollarColumns): Omit<CallCosts, 'restoreUsd'> {
  return {
    costUsd: row.cost_usd,
    baselineUsd: row.baseline_usd,
    split: { reads: row.reads_usd, writes: row.writes_usd, output: row.output_usd },
    savedByLayer: { compression: row.compression_usd, lifetime: row.lifetime_usd, projection: row.projection_usd },
    wouldSaveUsd: row.would_save_usd,
  };
}

// With their field names, the estimates would be more than half of each row.
function packEstimates(estimates: Estimates): string {
  const arms = Object.entries(estimates).flatMap(([arm, usage]) =>
    usage ? [[arm, [usage.input, usage.cacheRead, usage.cacheWrite5m, usage.cacheWrite1h, usage.output]]] : [],
  );
  return JSON.stringify(Object.fromEntries(arms));
}

export function unpackEstimates(text: string): Estimates {
  const arms = Object.entries(JSON.parse(text) as Record<string, PackedUsage>).map(
    ([arm, [input, cacheRead, cacheWrite5m, cacheWrite1h, output]]) => [
      arm,
      { input, cacheRead, cacheWrite5m, cacheWrite1h, output },
    ],
  );
  return Object.fromEntries(arms) as Estimates;
}
