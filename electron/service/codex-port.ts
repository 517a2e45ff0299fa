// Codex has a port and an upstream of its own, so that neither client's credential can reach the other's host.
import type { IncomingHttpHeaders } from 'node:http';
import { messageOf } from '../base/user-error.ts';
import { CLIENTS } from '../clients/registry.ts';
import type { Listening } from '../instance/codex-port.ts';
import type { Handover } from '../instance/own-routes-client.ts';
import { readRoute } from '../instance/route.ts';
import type { Run } from '../instance/run-link.ts';
import { Refusal } from '../proxy/refusal.ts';
import { claimPort } from './claim.ts';
import type { Listener } from './listener.ts';
import type { ServiceOptions } from './types.ts';

const NOT_CONNECTED =
  'Codex is no longer connected to Plateau. Exit it and resume the session, or run `plateau connect --client codex`.';

/** It stays closed until Codex needs it, so that someone without Codex has no second port. */
export class CodexPort {
  readonly #listener: Listener;
  readonly #options: ServiceOptions;
  readonly #fixedUpstream: string | undefined;
  readonly #inheritedPort: number | undefined;
  /** Null for OpenAI's own address. Undefined while nothing has said where a session's calls belong. */
  #gateway: string | null | undefined;
  #opening: Promise<unknown> = Promise.resolve();

  constructor(listener: Listener, options: ServiceOptions, inherited: Handover['codex']) {
    this.#listener = listener;
    this.#options = options;
    this.#fixedUpstream = options.codexUpstream ?? inherited?.upstream;
    this.#inheritedPort = inherited?.port;
    // Whoever names a port means to point Codex at it by hand.
    this.#gateway = inherited?.gateway === undefined && options.codexPort !== undefined ? null : inherited?.gateway;
  }

  get port(): number | undefined {
    return this.#listener.port || undefined;
  }

  /** Only a port that was named stops the service from starting. The hook and the doctor tell of any other that is busy. */
  async openAtStart(): Promise<void> {
    const { codexPort, dataDir } = this.#options;
    if (codexPort !== undefined) return claimPort(this.#listener, codexPort, false, '--codex-port');
    await this.open(this.#inheritedPort ?? readRoute(dataDir, 'codex')?.port);
  }

  /** With no port it only says how things stand. A port that is open stays as it is. */
  async open(port: number | undefined): Promise<Listening> {
    const attempt = this.#opening.then(() =>
      port === undefined || this.port ? undefined : claimPort(this.#listener, port),
    );
    this.#opening = attempt.catch(() => {});
    const problem = await attempt.then(() => undefined, messageOf);
    this.#followRoute();
    return { port: this.port, problem, fixedUpstream: this.#fixedUpstream };
  }

  /** Undefined for OpenAI's own, which depends on the login. A run names its own gateway, or has none. */
  upstreamOf(headers: IncomingHttpHeaders, run: Run | undefined): string | undefined {
    const gateway = run ? (run.gateway ?? null) : this.#followRoute();
    const chosen = run?.gateway ?? this.#fixedUpstream ?? gateway;
    // Its key may be a gateway's, so OpenAI cannot be assumed.
    if (chosen === undefined) throw new Refusal(400, NOT_CONNECTED);
    const refusal = chosen ? undefined : CLIENTS.codex.connector.refusalOfCall?.(headers, this.#options.dataDir);
    if (refusal) throw new Refusal(400, refusal);
    return chosen ?? undefined;
  }

  /** A disconnect removes the route, and the sessions that are still open then need the same gateway. */
  #followRoute(): string | null | undefined {
    const route = readRoute(this.#options.dataDir, 'codex');
    if (route) this.#gateway = route.gateway;
    return this.#gateway;
  }

  handover(): Handover['codex'] {
    return { port: this.port, upstream: this.#fixedUpstream, gateway: this.#followRoute() };
  }
}
