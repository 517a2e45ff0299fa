// Whether a call worked, what a failure means, whose fault it is, and the fix.
import type { CallRecord } from './calls.ts';

export type Outcome = Pick<CallRecord, 'status' | 'ending'>;

export const SILENT_UPSTREAM =
  'The API, or your gateway, took a call and then sent nothing. Check your network or VPN, and the upstream in Settings.';

/** The client got a whole message. A status of 200 alone does not show that: a sign-in page has it too. */
export function isAnswered({ status, ending }: Outcome): boolean {
  return status >= 200 && status < 300 && !ending;
}

/** Undefined for a call that was answered, or that the user interrupted. */
export function describeFailure(call: Outcome & Pick<CallRecord, 'login'>): string | undefined {
  const { status, ending, login } = call;
  const onPlan = login === 'subscription';
  if (isAnswered(call) || ending === 'interrupted') return undefined;
  if (ending === 'silent') return SILENT_UPSTREAM;
  if (ending === 'no-credit' || status === 402)
    return `Your account has no credit left, or has reached its spending limit (${status}). Add credit or raise the limit with your provider.`;
  if (ending === 'no-message' || (status >= 300 && status < 400))
    return `Something other than the API answered, such as a sign-in page (${status}). Sign in to your network or gateway, or check the upstream in Settings.`;
  if (status === 0) return 'No reply came from the API. Check your network, and the upstream in Settings.';
  if (status === 401 || status === 403) {
    const fix = onPlan
      ? 'Log in again in your agent.'
      : 'Check the key, and that the upstream is the one that it belongs to.';
    return `The API refused your ${onPlan ? 'login' : 'key'} (${status}). Plateau passed it on unchanged. ${fix}`;
  }
  if (status === 404)
    return 'The upstream has no such address or model (404). Check the upstream in Settings, and the name of your model.';
  if (status === 407)
    return "Your network's proxy wants a password (407). Put your user name and password in HTTPS_PROXY.";
  if (status === 429) {
    const fix = onPlan
      ? 'Wait for it to reset, or use a smaller model.'
      : 'Your agent tries again. If it lasts, check your limits and credit.';
    return `Your account has reached one of the API's limits (429). ${fix}`;
  }
  if (status >= 500)
    return `The API, or your gateway, is failing (${status}). The fault is not on this computer, and your agent tries again.`;
  if (status >= 400) return `The API refused the request (${status}). Your agent shows its reason.`;
  return 'The API, or the network, broke off a reply. Your agent tries again. If it keeps happening, check your network or gateway.';
}

/** The API found fault with this one request. The client answers some such refusals by itself, by changing it. */
export function concernsOneRequest({ status, ending }: Outcome): boolean {
  return !ending && (status === 400 || status === 413);
}

/** It may well pass with nothing done by the user. */
export function mayPass(call: Outcome): boolean {
  const { status, ending } = call;
  if (ending) return ending === 'cut-short';
  return concernsOneRequest(call) || status === 0 || status === 429 || status >= 500;
}
