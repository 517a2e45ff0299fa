import type { CallRecord, Incident } from '../../shared/calls.ts';
import type { Strategy } from '../../shared/strategies.ts';
import type { Events } from '../control/events.ts';
import type { Limits } from '../proxy/limits.ts';
import type { Policy } from '../core/strategy/policy.ts';

export const DEFAULT_PORT = 7528;
export const DEFAULT_UPSTREAM = 'https://api.anthropic.com';

export type HostKind = 'app' | 'headless';

export interface ServiceOptions {
  dataDir: string;
  /** The proxy's port; 0 picks one. By default that of the service taken over, the one that connected clients use, or DEFAULT_PORT. */
  port?: number;
  /** Where the default port is busy, picks a free one. */
  anyPortIfBusy?: boolean;
  /** Wins over the stored setting. It may have a path prefix. */
  upstream?: string;
  /** Stands in for the stored default strategy. */
  strategy?: Strategy;
  clock?: () => number;
  /** Takes the time from each request's `Date` header, and turns retention off. */
  replayClock?: boolean;
  /** The built UI, which the control port serves. */
  uiDir?: string;
  /** Default `headless`. The app takes over from a headless service. */
  host?: HostKind;
  /** Takes over from whichever service runs on this folder. */
  takeOver?: boolean;
  /** Keeps running clients alive after a quit or a disconnect: every session is served as under `off`. */
  passThrough?: boolean;
  /** Started in the background: it stops by itself once no client needs it. A pass-through service always does. */
  detached?: boolean;
  /** False keeps the predictor's forecasts out of the decision to cut. */
  forecast?: boolean;
  limits?: Limits;
  /** Marks everything that the UI shows as sample data. */
  demo?: boolean;
  /** Where the proxy variables and NODE_EXTRA_CA_CERTS are read from. Default `process.env`. */
  env?: NodeJS.ProcessEnv;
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

/** A running service, as other processes find it. */
export interface ServiceInfo {
  pid: number;
  version: string;
  host: HostKind;
  passThrough: boolean;
  /** Plateau started it in the background, and no terminal waits for it. */
  detached: boolean;
  port: number;
  /** What ANTHROPIC_BASE_URL is set to. No trailing slash. */
  proxyUrl: string;
  /** The origin of the control API and the UI. It and the token outlast a restart, where the port is still free. */
  controlUrl: string;
  token: string;
}

export interface Service extends ServiceInfo {
  readonly dataDir: string;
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
