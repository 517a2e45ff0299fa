// Headers travel in Node's raw form, [name, value, name, value…], which keeps their order, case and repeats.
import type { IncomingHttpHeaders, IncomingMessage } from 'node:http';

/** These describe one connection and not the message (RFC 9110, section 7.6.1). */
const HOP_BY_HOP = new Set([
  'connection',
  'keep-alive',
  'proxy-authenticate',
  'proxy-authorization',
  'proxy-connection',
  'te',
  'trailer',
  'transfer-encoding',
  'upgrade',
]);

export const CREDENTIAL_HEADERS = ['x-api-key', 'authorization'];

/** A message's headers for its next hop, less those that `leaveOut` names in lower case. */
export function endToEndHeaders(message: IncomingMessage, leaveOut: readonly string[] = []): string[] {
  const forThisHop = message.headers.connection?.toLowerCase().split(/\s*,\s*/) ?? [];
  const raw = message.rawHeaders;
  const kept: string[] = [];
  for (let index = 0; index < raw.length; index += 2) {
    const name = raw[index] ?? '';
    const key = name.toLowerCase();
    if (!HOP_BY_HOP.has(key) && !leaveOut.includes(key) && !forThisHop.includes(key)) {
      kept.push(name, raw[index + 1] ?? '');
    }
  }
  return kept;
}

/** Some gateways quote the credential that they refused, and an error's text may be stored. */
export function withoutCredentials(text: string, headers: IncomingHttpHeaders, ownKey?: string): string {
  const values = Object.entries(headers)
    .filter(([name]) => /auth|key|token|secret|cookie/.test(name))
    .map(([, value]) => String(value).replace(/^(Bearer|Basic)\s+/i, ''));
  return [...values, ownKey ?? '']
    .filter((secret) => secret.length >= 8)
    .reduce((rest, secret) => rest.replaceAll(secret, '[credential]'), text);
}
