// The way out of a corporate network: its proxy, its certificate authority and the user's client certificate.
import { readFileSync } from 'node:fs';
import { type ConnectionOptions, createSecureContext, getCACertificates } from 'node:tls';
import { messageOf } from '../base/user-error.ts';

export type Variables = Record<string, string | undefined>;

/** The same that Claude Code reads, so that a network which is set up for it needs nothing more. */
export const NETWORK_VARIABLES = [
  'https_proxy',
  'HTTPS_PROXY',
  'http_proxy',
  'HTTP_PROXY',
  'no_proxy',
  'NO_PROXY',
  'NODE_EXTRA_CA_CERTS',
  'CLAUDE_CODE_CLIENT_CERT',
  'CLAUDE_CODE_CLIENT_KEY',
  'CLAUDE_CODE_CLIENT_KEY_PASSPHRASE',
];

function isLoopback({ hostname }: URL): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}

/** A proxy could not reach a gateway on this machine. */
export function isLocalGateway(target: URL): boolean {
  return target.protocol === 'http:' && isLoopback(target);
}

/** The proxy that the variables name for `target`: null where they exempt it, undefined where they say nothing. */
export function proxyFromVariables(target: URL, variables: Variables): URL | null | undefined {
  if (isExempt(target, variables.no_proxy || variables.NO_PROXY || '')) return null;
  const secure = variables.https_proxy || variables.HTTPS_PROXY;
  const plain = variables.http_proxy || variables.HTTP_PROXY;
  const named = (target.protocol === 'https:' ? secure || plain : plain || secure)?.trim();
  if (!named) return undefined;
  const proxy = URL.parse(named.includes('://') ? named : `http://${named}`);
  // The value is not quoted, as it may hold a password.
  if (!proxy || !/^https?:$/.test(proxy.protocol)) {
    throw new Error('HTTPS_PROXY or HTTP_PROXY is not an http:// or https:// URL. Correct it, and restart Plateau.');
  }
  return proxy;
}

/** The first usable choice in a proxy auto-configuration answer, such as `PROXY corp:8080; DIRECT`. */
export function proxyFromSystem(answer: string): URL | null {
  const [, kind, address] = /\b(?:DIRECT|(PROXY|HTTPS) +([^\s;]+))/.exec(answer) ?? [];
  return address ? URL.parse(`${kind === 'HTTPS' ? 'https' : 'http'}://${address}`) : null;
}

/** Trusts what Node does, what the system does and what NODE_EXTRA_CA_CERTS names. Node reads that only at its start. */
export function tlsOptions(variables: Variables, system: readonly string[]): ConnectionOptions {
  const read = (name: string): string | undefined => {
    const file = variables[name];
    try {
      return file ? readFileSync(file, 'utf8') : undefined;
    } catch (error) {
      throw new Error(`${name} names a file that cannot be read (${messageOf(error)}). Correct it or remove it.`);
    }
  };
  const extra = read('NODE_EXTRA_CA_CERTS');
  const secureContext = createSecureContext({
    ca: [...new Set([...getCACertificates('default'), ...system, ...(extra ? [extra] : [])])],
    cert: read('CLAUDE_CODE_CLIENT_CERT'),
    key: read('CLAUDE_CODE_CLIENT_KEY'),
    passphrase: variables.CLAUDE_CODE_CLIENT_KEY_PASSPHRASE,
  });
  return { secureContext };
}

function isExempt(target: URL, list: string): boolean {
  const port = target.port || (target.protocol === 'https:' ? '443' : '80');
  return list.split(/[\s,]+/).some((entry) => {
    if (entry === '*') return true;
    const [, host, onlyPort = port] = /^\*?\.?(.+?)(?::(\d+))?$/.exec(entry.toLowerCase()) ?? [];
    return host !== undefined && onlyPort === port && `.${target.hostname}`.endsWith(`.${host}`);
  });
}
