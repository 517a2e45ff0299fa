// Whether calls can work: what the upstream says to a request with no credential, and how the latest real call went.
import type { ClientId } from '../../../shared/clients.ts';
import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { describeFailure, mayPass } from '../../../shared/failures.ts';
import { formatAgo } from '../../../shared/format.ts';
import { codeOf } from '../../base/user-error.ts';
import { failed, fromMessage, ok, type Verdict, warning } from '../../clients/common/verdict.ts';
import type { Environment } from '../../clients/interfaces/connector.ts';
import { networkVariables } from '../../proxy/network-variables.ts';
import { proxyRefused, unreachable } from '../../proxy/unreachable.ts';
import { Upstreams } from '../../proxy/upstream.ts';
import { latestOutcomes } from '../../store/failures.ts';
import { readOnce } from '../../store/reader.ts';

const ANSWER_WITHIN_MS = 10_000;
const CHECK_ADDRESS: Record<ClientId, string> = {
  claude: 'Check the upstream in Settings or `--upstream`.',
  codex: 'Check your `openai_base_url`, or `--upstream`.',
};

interface Target {
  client: ClientId;
  url: string;
  /** Where the client's calls go, under `url`. */
  path: string;
}

export async function checkUpstream(target: Target, env: Environment, dataDir: string): Promise<Verdict> {
  const verdicts = await Promise.all([probe(target, env), checkLatestCall(dataDir, target.client)]);
  const withStatus = (status: Verdict['status']): Verdict | undefined =>
    verdicts.find((each) => each?.status === status);
  return withStatus('failed') ?? withStatus('warning') ?? verdicts[0];
}

/** It goes the way that calls take, proxy and certificates included. It is empty, so the API must refuse it. */
async function probe({ client, url, path }: Target, env: Environment): Promise<Verdict> {
  let where = url;
  try {
    const link = await new Upstreams({ variables: () => networkVariables(env, client) }).linkTo(url);
    where = link.description;
    const request = link.request('POST', path, ['Connection', 'close', 'Content-Length', '0']).on('error', () => {});
    const answer = once(request.end(), 'response', { signal: AbortSignal.timeout(ANSWER_WITHIN_MS) });
    const [{ statusCode = 0 }] = (await answer.finally(() => request.destroy())) as [IncomingMessage];
    return verdictOn(statusCode, where, CHECK_ADDRESS[client]);
  } catch (error) {
    const timedOut = Object.assign(new Error('no answer'), { code: 'ETIMEDOUT' });
    return fromMessage(unreachable(where, codeOf(error) === 'ABORT_ERR' ? timedOut : error).message);
  }
}

function verdictOn(status: number, where: string, checkAddress: string): Verdict {
  const signIn = `Sign in to your network or gateway. ${checkAddress}`;
  if (status < 300)
    return failed(`${where} answers with something other than the API, such as a sign-in page.`, signIn);
  // A gateway may do this only to a request with no credential.
  if (status < 400) return warning(`${where} sends requests elsewhere (${status}), perhaps to sign in.`, signIn);
  if (status === 402) return failed(`${where} asks for payment (402).`, 'Add credit with your provider.');
  if (status === 404 || status === 405) return failed(`${where} has no API at that path (${status}).`, checkAddress);
  if (status === 407) return fromMessage(proxyRefused(where, status).message);
  if (status >= 500) return warning(`${where} answers with ${status}.`, 'It may be down. Try again later.');
  return ok(`${where} answers as the API does.`);
}

/** Only a call with the user's credential meets a lack of credit, a wrong key or a missing model. */
async function checkLatestCall(dataDir: string, client: ClientId): Promise<Verdict | undefined> {
  // A database that cannot be read has a check of its own.
  const [call] = await readOnce(dataDir, (db) => latestOutcomes(db, 1, undefined, client)).catch(() => []);
  const failure = call && describeFailure(call);
  if (!failure) return undefined;
  const { finding, fix } = fromMessage(failure);
  const verdict = mayPass(call) ? warning : failed;
  return verdict(
    `The latest call failed, ${formatAgo(call.at, Date.now())}. ${finding}`,
    `${fix} Then send a prompt, and check again.`,
  );
}
