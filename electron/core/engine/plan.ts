import type { CallRecord, Decision } from '../../../shared/calls.ts';
import type { CacheLifetime } from '../../../shared/usage.ts';
import type { Envelope } from '../../clients/claude/wire/envelope.ts';
import type { History } from '../history/history.ts';
import type { Footprint } from '../cost/cache-model.ts';
import type { Windows } from '../cost/windows.ts';
import type { HeadPlan } from '../projection/head.ts';
import type { Policy } from '../strategy/policy.ts';
import type { Layout } from './layout.ts';

/** A kind of change that the API can turn out to refuse. */
export type Change = 'cut-mid-loop' | 'cut-at-prompt' | 'lifetime';

/** One request, in terms of its content. Replays build these with no bytes behind them. */
export interface Request {
  at: number;
  kind: Exclude<CallRecord['kind'], 'side'>;
  history: History;
  envelope: Envelope;
  project: string | null;
  lifetime: CacheLifetime | undefined;
  windows: Windows;
  bytes: number;
  policy: Policy;
  isRefused: (change: Change) => boolean;
  /** The predictor's forecast of the calls left in this prompt. */
  forecast(contextTokens: number): number | undefined;
}

export interface Plan {
  request: Request;
  layout: Layout;
  decision: Decision;
  /** As predicted. */
  footprint: Footprint;
  /** The stable part of an earlier request with which this one starts, and its length in messages. */
  startsWith: { key: string; messages: number };
  /** Estimated tokens taken out of this call's new blocks, by rule. */
  compressedByRule: Record<string, number>;
  /** Dollars that carrying removable tokens costs on this call. */
  rent: number;
  /** Set on the call that makes a checkpoint. */
  cut?: HeadPlan;
}
