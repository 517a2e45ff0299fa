import type { ServerResponse } from 'node:http';

/** Who is using the proxy: the requests in flight, and the runs of `plateau run` that hold it open. */
export class Activity {
  inFlight = 0;
  lastRequestAt: number | undefined;
  /** Of a client that is no run's, which may still be open although nothing says so. */
  lastOutsiderAt: number | undefined;
  /** The clients that have called outside a run. */
  readonly callers: Set<string>;
  readonly #holds = new Map<string, { line: ServerResponse; told: Set<string> }>();
  readonly #onChange: (inFlight: number, step: 1 | -1) => void;

  constructor(onChange: (inFlight: number, step: 1 | -1) => void, lastOutsiderAt?: number, callers?: string[]) {
    this.callers = new Set(callers);
    this.#onChange = onChange;
    this.lastRequestAt = this.lastOutsiderAt = lastOutsiderAt;
  }

  get isHeld(): boolean {
    return this.#holds.size > 0;
  }

  track(response: ServerResponse, runId: string | undefined, sessionId: string | null): void {
    const count = (step: 1 | -1): void => {
      this.lastRequestAt = Date.now();
      if (runId === undefined) this.lastOutsiderAt = this.lastRequestAt;
      this.#onChange((this.inFlight += step), step);
    };
    count(1);
    response.once('close', () => count(-1));
    this.#tellRun(runId, sessionId);
  }

  /** For the mod, whose calls do not pass through here. */
  noteSession(runId: string | undefined, sessionId: string): void {
    if (runId === undefined) this.lastOutsiderAt = Date.now();
    this.#tellRun(runId, sessionId);
  }

  #tellRun(runId: string | undefined, sessionId: string | null): void {
    const hold = runId === undefined ? undefined : this.#holds.get(runId);
    if (!hold || sessionId === null || hold.told.has(sessionId)) return;
    hold.told.add(sessionId);
    hold.line.write(`${sessionId}\n`);
  }

  /** Keeps `line` open, and writes on it the id of each session of the run. It closes when the run's process ends. */
  hold(runId: string, line: ServerResponse): void {
    this.release(runId);
    const hold = { line, told: new Set<string>() };
    this.#holds.set(runId, hold);
    line.once('close', () => this.#holds.get(runId) === hold && this.#holds.delete(runId));
    line.writeHead(200, { 'content-type': 'text/plain' }).flushHeaders();
  }

  /** Of one run, or all. */
  release(runId?: string): void {
    for (const [id, { line }] of this.#holds) {
      if (runId !== undefined && id !== runId) continue;
      this.#holds.delete(id);
      line.end();
    }
  }
}
