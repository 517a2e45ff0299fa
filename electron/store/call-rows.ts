// A call as a row of the `calls` table, and back.
import type { Call } from '../../shared/api/sessions.ts';
import type { CallCosts, CallRecord, Estimates } from '../../shared/calls.ts';
import type { ClientId } from '../../shared/clients.ts';
import { localDay } from '../../shared/format.ts';
import type { Usage } from '../../shared/usage.ts';
import type { Tally } from '../core/report/tally.ts';
import type { StoredAccount } from './accounts.ts';

type DollarColumns = Record<
  | 'cost_usd'
  | 'baseline_usd'
  | 'reads_usd'
  | 'writes_usd'
  | 'output_usd'
  | 'compression_usd'
  | 'lifetime_usd'
  | 'projection_usd'
  | 'would_save_usd'
  | 'restore_usd',
  number
>;

/** What follows from the prices. The dollars are null for an unpriced call, and the plan use is 0 for a billed one. */
type PricedColumns = Record<keyof DollarColumns, number | null> &
  Record<'used_written' | 'used_read' | 'used_output', number>;
type PackedUsage = [number, number, number, number, number];

export interface CallRow extends PricedColumns {
  id: number;
  client: ClientId;
  account: string;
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
  baseline_compacted: number;
  status: number;
  ending: NonNullable<Call['ending']> | null;
  via: 'mod' | null;
  input: number;
  cache_read: number;
  cache_write_5m: number;
  cache_write_1h: number;
  output: number;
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

export function toRow(
  call: CallRecord,
  account: StoredAccount,
  costs: CallCosts | null,
  tally: Tally,
): Omit<CallRow, 'id'> {
  const { usage } = call;
  return {
    client: account.client,
    account: account.id,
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
    saved_tokens: tally.savedTokens,
    compressed_by_rule: JSON.stringify(call.compressedByRule),
    strategy: call.strategy,
    level: call.level,
    action: call.decision.action,
    reason: call.decision.reason,
    detail: call.decision.detail,
    refetch: Number(call.refetch),
    cache_miss: Number(call.cacheMiss),
    ...toPricedColumns(costs, tally),
  };
}

export function toPricedColumns(costs: CallCosts | null, tally: Tally): PricedColumns {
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
    used_written: tally.usedWritten,
    used_read: tally.usedRead,
    used_output: tally.usedOutput,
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
    costs: isPriced(row) ? toCosts(row) : null,
  };
}

/** With the estimates, which it takes to price the call again. */
export function toPriceable(row: CallRow): Call & { estimates: Estimates } {
  return { ...toCall(row), estimates: unpackEstimates(row.estimates) };
}

function isPriced(row: CallRow): row is CallRow & DollarColumns {
  return row.cost_usd !== null;
}

function toUsage(row: CallRow): Usage {
  return {
    input: row.input,
    cacheRead: row.cache_read,
    cacheWrite5m: row.cache_write_5m,
    cacheWrite1h: row.cache_write_1h,
    output: row.output,
  };
}

function toCosts(row: DollarColumns): CallCosts {
  return {
    costUsd: row.cost_usd,
    baselineUsd: row.baseline_usd,
    split: { reads: row.reads_usd, writes: row.writes_usd, output: row.output_usd },
    savedByLayer: { compression: row.compression_usd, lifetime: row.lifetime_usd, projection: row.projection_usd },
    wouldSaveUsd: row.would_save_usd,
    restoreUsd: row.restore_usd,
  };
}

// With their field names, the estimates would be more than half of each row.
function packEstimates(estimates: Estimates): string {
  const named = Object.entries(estimates).flatMap(([name, usage]) =>
    usage ? [[name, [usage.input, usage.cacheRead, usage.cacheWrite5m, usage.cacheWrite1h, usage.output]]] : [],
  );
  return JSON.stringify(Object.fromEntries(named));
}

export function unpackEstimates(text: string): Estimates {
  const named = Object.entries(JSON.parse(text) as Record<string, PackedUsage>).map(
    ([name, [input, cacheRead, cacheWrite5m, cacheWrite1h, output]]) => [
      name,
      { input, cacheRead, cacheWrite5m, cacheWrite1h, output },
    ],
  );
  return Object.fromEntries(named) as Estimates;
}
