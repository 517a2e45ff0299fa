// What a failed call means, whose fault it is, and the fix.
import type { CallRecord } from './calls.ts';

/** Undefined for a call that was answered, or that the user interrupted. */
export function describeFailure({
  status,
  ending,
  login,
}: Pick<CallRecord, 'status' | 'ending' | 'login'>): string | undefined {
  const onPlan = login === 'subscription';
  if (ending === 'interrupted') return undefined;
  if (status === 0) return 'No reply came from the API. Check your network, and the upstream in Settings.';
  if (status === 401 || status === 403) {
    const fix = onPlan
      ? 'Use `/login` in Claude Code.'
      : 'Check the key, and that the upstream is the one that it belongs to.';
    return `The API refused your ${onPlan ? 'login' : 'key'} (${status}). Plateau passed it on unchanged. ${fix}`;
  }
  if (status === 429) {
    const fix = onPlan
      ? 'Wait for it to reset, or use a smaller model.'
      : 'Claude Code tries again. If it lasts, check your limits and credit.';
    return `Your account has reached one of the API's limits (429). ${fix}`;
  }
  if (status >= 500)
    return `The API, or your gateway, is failing (${status}). The fault is not on this computer, and Claude Code tries again.`;
  if (status >= 300) return `The API refused the request (${status}). Claude Code shows its reason.`;
  return (
    ending &&
    'The API, or the network, broke off a reply. Claude Code tries again. If it keeps happening, check your network or gateway.'
  );
}

/** Other refusals concern one request, and Claude Code answers some of them by itself. */
export function isOutage({ status, ending, kind }: Pick<CallRecord, 'status' | 'ending' | 'kind'>): boolean {
  if (status === 401) return true;
  return kind !== 'side' && (ending === 'cut-short' || status === 403 || status === 429 || status >= 500);
}
