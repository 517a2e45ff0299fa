import type { CallRecord, Incident } from '../../shared/calls.ts';
import type { Strategy } from '../../shared/strategies.ts';
import type { Events } from '../control/support/events.ts';
import type { Limits } from '../proxy/limits.ts';
import type { Policy } from '../core/strategy/policy.ts';
import type { ServiceInfo } from '../instance/discovery.ts';
import type { DetachedOptions } from '../instance/detached.ts';

export interface ServiceOptions extends DetachedOptions {
  /** Codex's port; 0 picks one. */
  codexPort?: number;
  /** A base URL, in place of Codex's own choice between OpenAI's API and ChatGPT's backend. */
  codexUpstream?: string;
  /** Stands in for the stored default strategy. */
  strategy?: Strategy;
  clock?: () => number;
  /** Takes the time from each request's `Date` header, and turns retention off. */
  replayClock?: boolean;
  /** The built UI, which the control port serves. */
  uiDir?: string;
  /** Default `headless`. The app takes over from a headless service. */
  host?: ServiceInfo['host'];
  /** Started in the background: it stops by itself once no client needs it. A pass-through service always does. */
  detached?: boolean;
  /** False keeps the predictor's forecasts out of the decision to cut. */
  forecast?: boolean;
  limits?: Limits;
  /** Marks everything that the UI shows as sample data. */
  demo?: boolean;
  /** The system's proxy for a URL, in the form of Electron's `resolveProxy`: `PROXY host:port` or `DIRECT`. */
  resolveProxy?: (url: string) => Promise<string>;
  /** Laid over the user's choices for each session. */
  policyOverrides?: (sessionId: string) => Partial<Policy> | undefined;
  /** Sent upstream as `x-api-key`, in place of whatever credential the client gave. */
  upstreamApiKey?: string;
  /** After each call is recorded, and before its client sees the last byte. */
  onCall?: (call: CallRecord) => void;
  onIncident?: (incident: Incident) => void;
  /** True when the first of overlapping requests begins, and false when the last has ended. */
  onBusy?: (busy: boolean) => void;
}

export interface Service extends Omit<ServiceInfo, 'ports' | 'callers'> {
  readonly dataDir: string;
  /** Undefined where it does not listen for Codex. */
  readonly codexPort: number | undefined;
  /** Where calls go just now. */
  upstream(this: void): string;
  /** Settles once the service has stopped and its last stream has ended. */
  readonly closed: Promise<'closed' | 'taken-over'>;
  /** When the last request through the proxy began or ended, by the real clock. Undefined if there was none. */
  lastRequestAt(): number | undefined;
  /** What the control API's event stream tells, for a host in the same process. */
  subscribe: Events['subscribe'];
  /** Call on wake from sleep: pooled connections are dead by then. */
  resetConnections(): void;
  /** Frees the ports at once, then waits for the streams under way, for `graceMs` at most (by default, to their end). */
  close(this: void, graceMs?: number): Promise<void>;
}
