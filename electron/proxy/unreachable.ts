import { codeOf, messageOf } from '../base/user-error.ts';
import { Refusal } from './refusal.ts';

const CHECK_ADDRESS = 'Check your network, and the upstream in Settings or `--upstream`.';

/** Names the cause and the fix of a call that got no reply. `where` describes the link. */
export function unreachable(where: string, error: unknown): Refusal {
  const code = codeOf(error);
  const explain = (cause: string, fix: string, passing = true): Refusal =>
    new Refusal(502, `Plateau cannot reach ${where}: ${cause}. ${fix}`, { passing });

  if (code === 'ECONNREFUSED') return explain('the connection was refused', CHECK_ADDRESS);
  if (code === 'ENOTFOUND' || code === 'EAI_AGAIN') return explain('the name was not found', CHECK_ADDRESS);
  if (code === 'ECONNRESET' || code === 'EPIPE') return explain('it dropped the connection', 'Try again.');
  if (/^(ETIMEDOUT|E(NET|HOST)UNREACH)$/.test(code)) {
    return explain('it does not answer', 'Check your network, and HTTPS_PROXY if it needs a proxy.');
  }
  if (/CERT|UNABLE_TO_VERIFY/.test(code)) {
    const fix = "If your company inspects traffic, set NODE_EXTRA_CA_CERTS to its certificate's file.";
    return explain(`its certificate is not trusted (${messageOf(error)})`, fix, false);
  }
  return explain(code || messageOf(error), CHECK_ADDRESS);
}

export function proxyRefused(where: string, status: number): Refusal {
  const fix = status === 407 ? 'Put your user name and password in HTTPS_PROXY.' : CHECK_ADDRESS;
  return new Refusal(502, `Plateau cannot reach ${where}: the proxy answered ${status}. ${fix}`, {
    passing: status >= 500,
  });
}
