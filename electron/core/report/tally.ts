// The one way in which calls add up. A call from any source becomes a tally, and tallies are added field by field.
import type { Catalog } from '../cost/prices.ts';
import type { CallRecord } from '../../../shared/calls.ts';
import { addUsage, promptTokens } from '../../../shared/usage.ts';
import { type CallUse, type Priceable, priceCall, useOfCall, wasBilled } from '../cost/costs.ts';
import type { Unweighted } from '../cost/plan.ts';

/** One call, in tokens and in no client's words. A source that has not seen Plateau at work leaves the optional fields out. */
export interface UseRow
  extends Priceable,
    Pick<CallRecord, 'at' | 'kind'>,
    Partial<Pick<CallRecord, 'login' | 'decision' | 'refetch' | 'cacheMiss'>> {}

const USES = ['used', 'compression', 'lifetime', 'projection', 'wouldSave'] as const satisfies (keyof CallUse)[];

// biome-ignore format: a line for each kind of field
export const TALLY_FIELDS = [
  'calls', 'unpricedCalls', 'subscriptionCalls', 'checkpoints', 'refetches', 'cacheMisses',
  'input', 'cacheRead', 'cacheWrite5m', 'cacheWrite1h', 'output', 'savedTokens',
  'costUsd', 'baselineUsd', 'readsUsd', 'writesUsd', 'outputUsd',
  'compressionUsd', 'lifetimeUsd', 'projectionUsd', 'wouldSaveUsd',
  ...USES.flatMap((use) => [`${use}Written`, `${use}Read`, `${use}Output`] as const),
] as const;

/** Dollars are at list prices. Plan use is before the learnt weights, which are applied when a report is read. */
export type Tally = Record<(typeof TALLY_FIELDS)[number], number>;

const NOTHING = Object.fromEntries(TALLY_FIELDS.map((field) => [field, 0])) as Readonly<Tally>;

/** `writeWeight` is that of the plan that paid, if one did. */
export function tallyOf(call: UseRow, catalog: Catalog, writeWeight: number | undefined): Tally {
  const costs = priceCall(call, catalog);
  const tally = {
    ...NOTHING,
    calls: 1,
    unpricedCalls: Number(!costs),
    subscriptionCalls: Number(call.login === 'subscription'),
    checkpoints: Number(call.decision?.action === 'cut'),
    refetches: Number(call.refetch ?? false),
    cacheMisses: Number(call.cacheMiss ?? false),
    ...call.extraUsage.reduce((sum, { usage }) => addUsage(sum, usage), call.usage),
    savedTokens: savedTokensOf(call),
    ...(costs && {
      costUsd: costs.costUsd,
      baselineUsd: costs.baselineUsd,
      readsUsd: costs.split.reads,
      writesUsd: costs.split.writes,
      outputUsd: costs.split.output,
      compressionUsd: costs.savedByLayer.compression,
      lifetimeUsd: costs.savedByLayer.lifetime,
      projectionUsd: costs.savedByLayer.projection,
      wouldSaveUsd: costs.wouldSaveUsd,
    }),
  };
  const uses = writeWeight === undefined ? undefined : useOfCall(call, catalog, writeWeight);
  if (!uses) return tally;
  for (const name of USES) {
    tally[`${name}Written`] = uses[name].written;
    tally[`${name}Read`] = uses[name].read;
    tally[`${name}Output`] = uses[name].output;
  }
  return tally;
}

function savedTokensOf(call: Priceable): number {
  if (!call.estimates || !wasBilled(call)) return 0;
  return Math.round(promptTokens(call.estimates.direct) - promptTokens(call.usage));
}

export function addTallies(tallies: readonly Tally[]): Tally {
  const sum = { ...NOTHING };
  for (const tally of tallies) for (const field of TALLY_FIELDS) sum[field] += tally[field];
  return sum;
}

export function useIn(tally: Tally, name: keyof CallUse): Unweighted {
  return { written: tally[`${name}Written`], read: tally[`${name}Read`], output: tally[`${name}Output`] };
}
