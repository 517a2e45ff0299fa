import type { IncomingHttpHeaders } from 'node:http';

const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?$/i;

/**
 * Why a request must be refused, if it must. Any web page can reach a loopback port, by its address (the browser then
 * names the page in `Origin`) or by rebinding its own domain to it (`Host` then names that domain).
 */
export function foreignRequestReason({ host, origin }: IncomingHttpHeaders): string | undefined {
  if (!host || !LOOPBACK_HOST.test(host)) return 'Plateau answers only to 127.0.0.1 and localhost.';
  if (origin !== undefined && origin !== `http://${host}`) return 'Plateau does not answer other web pages.';
  return undefined;
}
