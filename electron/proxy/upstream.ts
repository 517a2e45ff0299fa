import type { ConnectionOptions } from 'node:tls';
import { Link } from './link.ts';
import { isLocalGateway, proxyFromSystem, proxyFromVariables, tlsOptions, type Variables } from './network.ts';
import { systemCertificates } from './system-certificates.ts';

export interface NetworkSources {
  variables(): Variables;
  resolveProxy?: (url: string) => Promise<string>;
}

/** Keeps a link to each upstream in use. */
export class Upstreams {
  readonly #sources: NetworkSources;
  readonly #links = new Map<string, Link | Promise<Link>>();
  #tls: { key: string; options: ConnectionOptions } | undefined;

  constructor(sources: NetworkSources) {
    this.#sources = sources;
  }

  /** At once where the link is in use, as it is for nearly every call. */
  linkTo(upstream: string): Link | Promise<Link> {
    const known = this.#links.get(upstream);
    if (known instanceof Promise || known?.isStale === false) return known;
    known?.close();
    const opening = this.#open(new URL(upstream));
    this.#links.set(upstream, opening);
    opening.then(
      (link) => this.#links.set(upstream, link),
      () => this.#links.delete(upstream),
    );
    return opening;
  }

  /** The next call finds its way afresh. Streams under way go on. */
  drop(): void {
    for (const link of this.#links.values()) if (link instanceof Link) link.close();
    this.#links.clear();
  }

  async #open(target: URL): Promise<Link> {
    if (isLocalGateway(target)) return new Link(target, null, {});
    const variables = this.#sources.variables();
    let proxy = proxyFromVariables(target, variables);
    if (proxy === undefined) proxy = proxyFromSystem((await this.#sources.resolveProxy?.(target.href)) ?? 'DIRECT');
    return new Link(target, proxy, this.#tlsFor(variables, await systemCertificates()));
  }

  /** Loading the trusted certificates takes tens of milliseconds, so it is done again only after a change. */
  #tlsFor(variables: Variables, system: readonly string[]): ConnectionOptions {
    const key = JSON.stringify([variables, system.length]);
    if (this.#tls?.key !== key) this.#tls = { key, options: tlsOptions(variables, system) };
    return this.#tls.options;
  }
}
