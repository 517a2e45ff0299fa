import { existsSync } from 'node:fs';
import { NO_CAPS } from '../../../../shared/caps.ts';
import { dataPaths } from '../../../install/data-folder.ts';
import { carrierOf } from './cap-carrier.ts';
import { checkMod } from '../doctor/mod-checks.ts';
import type { Check, ConnectionStatus } from '../../../../shared/api/connection.ts';
import { readOnce } from '../../../store/reader.ts';
import { findService, type ServiceInfo } from '../../../instance/discovery.ts';
import { DEFAULT_UPSTREAM } from '../../../install/addresses.ts';
import { readSettings } from '../../../store/settings.ts';
import { routes } from '../settings/route.ts';
import type { ClientContext } from '../settings/routing.ts';
import { askUpstream } from '../../../instance/service-upstream.ts';
import { connectionStatus } from './status.ts';
import type { ServiceChecks } from '../../interfaces/connector.ts';
import { checkSettings } from '../../common/settings-check.ts';
import { checkClient, clientVersion } from '../doctor/version-check.ts';
import { checkHook, checkOverrides } from '../doctor/settings-checks.ts';
import { failed, named, ok, type Verdict, warning } from '../../common/verdict.ts';

type Checks = Omit<Check, 'client'>[];

export async function diagnose(context: ClientContext, checks: ServiceChecks): Promise<Checks> {
  const { env, dataDir } = context;
  const status = await connectionStatus(context);
  const version = clientVersion(env);
  if (status.via === 'mod') return diagnoseMod(context, status, await version, checks);
  const gateway = routes.read(dataDir)?.gateway ?? status.gateway;
  const upstream = (await chosenUpstream(dataDir, await findService(dataDir))) ?? gateway;
  // Unreadable settings may name a gateway, so Anthropic cannot be assumed.
  const isUnknown = !upstream && status.state === 'unreadable';
  const [port, reach, database, client] = await Promise.all([
    checks.port(status),
    isUnknown
      ? warning('It cannot be told from the settings.', 'Correct the settings first.')
      : checks.upstream(upstream ?? DEFAULT_UPSTREAM, '/v1/messages'),
    checks.database(),
    version.then(checkClient),
  ]);
  return [
    ...named('port', [port]),
    ...named('settings', [checkSettings(status)]),
    ...named('overrides', checkOverrides(context, status)),
    ...named('hook', checkHook(context, status)),
    ...named('mod', checkCaps(context, await version)),
    ...named('upstream', [reach]),
    ...named('database', [database]),
    ...named('client', [client]),
  ];
}

/** Beside the proxy, the mod matters only once a cap is set. */
function checkCaps(context: ClientContext, version: string | undefined): Verdict[] {
  if (!existsSync(dataPaths(context.dataDir).capsMarker)) return [];
  const { state, explanation } = carrierOf(context, NO_CAPS, version);
  if (explanation === null) return [ok('It is loaded beside the proxy, and carries out your caps.')];
  return [warning(explanation, `Run \`plateau cap${state === 'needs-mod' ? ' --yes' : ''}\`.`)];
}

/** The mod has no port to hold, no hook and no upstream. */
async function diagnoseMod(
  context: ClientContext,
  { problem }: ConnectionStatus,
  version: string | undefined,
  checks: ServiceChecks,
): Promise<Checks> {
  return [
    ...named('settings', [
      problem ? failed(problem, 'Run `plateau connect --via mod`.') : ok("Claude Code loads Plateau's mod."),
    ]),
    ...named('mod', await checkMod(context, version)),
    ...named('database', [await checks.database()]),
    ...named('client', [checkClient(version)]),
  ];
}

async function chosenUpstream(dataDir: string, service: ServiceInfo | undefined): Promise<string | null | undefined> {
  if (service) return (await askUpstream(service))?.url;
  // A database that cannot be read has a check of its own.
  return readOnce(dataDir, (db) => readSettings(db).upstream).catch(() => undefined);
}
