// A client sends even a loopback call to the user's network proxy, unencrypted and with the key, unless it is told not to.
import type { Environment } from '../interfaces/connector.ts';

export const NO_PROXY = ['NO_PROXY', 'no_proxy'];
const LOOPBACK = '127.0.0.1';

export interface RoutingVariable {
  name: string;
  value: string;
  reason: string;
}

/**
 * The variables that exempt loopback, where one of `proxyNames` is set and it is not exempt yet. Both spellings are
 * given, since which one wins depends on the client, and on how the proxy was named.
 */
export function exemptLoopback(chosen: Environment, proxyNames: readonly string[]): RoutingVariable[] {
  const hasProxy = proxyNames.some((name) => chosen[name] || chosen[name.toLowerCase()]);
  const lists = NO_PROXY.flatMap((name) => chosen[name] || []);
  const isExempt = (list: string): boolean => list === '*' || list.split(/[\s,]+/).includes(LOOPBACK);
  if (!hasProxy || (lists.length > 0 && lists.every(isExempt))) return [];
  return NO_PROXY.map((name) => {
    const list = chosen[name] || lists[0] || '';
    const value = isExempt(list) ? list : [list, LOOPBACK].filter(Boolean).join(',');
    return { name, value, reason: 'Keeps calls to this computer away from your proxy, which Plateau then uses' };
  });
}
