/** A client that is open but silent looks the same as none, so one that has called is waited for this long. */
export const OUTSIDER_SILENCE_MS = 12 * 3_600_000;

export interface Demand {
  inFlight: number;
  /** A `plateau run` is under way, or a page of the UI is open. */
  isHeld: boolean;
  /** Claude Code's settings send new sessions here. */
  isRouted: boolean;
  /** Since a client that is no run's last called. Undefined if none has. */
  outsiderSilenceMs: number | undefined;
}

/** Whether a service that nobody started by hand may end. A pass-through one is there only for clients already open. */
export function isUnneeded({ inFlight, isHeld, isRouted, outsiderSilenceMs }: Demand, passThrough: boolean): boolean {
  if (inFlight > 0 || isHeld || (isRouted && !passThrough)) return false;
  return outsiderSilenceMs === undefined || outsiderSilenceMs > OUTSIDER_SILENCE_MS;
}
