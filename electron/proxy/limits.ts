export interface Limits {
  /** Of one request's body, as it arrives and again once decompressed. */
  bodyBytes: number;
  /** Of all the bodies that are held at one time. */
  heldBytes: number;
  connections: number;
  /** A call that hears nothing from the upstream for this long is reported, and left running. */
  silentMs: number;
}

export const MB = 1024 * 1024;

export const LIMITS: Readonly<Limits> = {
  bodyBytes: 200 * MB,
  heldBytes: 1000 * MB,
  connections: 1000,
  silentMs: 90_000,
};

/** Of one event, or one reply that is not streamed. A larger one is relayed all the same, but not read. */
export const MAX_READ_BYTES = 32 * MB;
