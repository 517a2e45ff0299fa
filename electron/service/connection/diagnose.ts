import type { Check, ConnectionStatus, Diagnosis } from '../../../shared/api/connection.ts';
import { readOnce } from '../../store/reader.ts';
import { findService, type ServiceInfo } from '../../instance/discovery.ts';
import { DEFAULT_UPSTREAM } from '../../install/addresses.ts';
import { readSettings } from '../../store/settings.ts';
import { readRoute } from '../../clients/claude/settings/route.ts';
import type { ClientContext } from '../../clients/claude/settings/routing.ts';
import { askUpstream } from '../../instance/service-upstream.ts';
import { connectionStatus } from './status.ts';
import { checkDatabase, checkPort } from './service-checks.ts';
import { checkUpstream } from './upstream-check.ts';
import { modObstacle, USE_THE_PROXY } from '../../clients/claude/settings/mod-obstacles.ts';
import { listIncidents } from '../../store/incidents.ts';
import { checkClient, clientVersion } from '../../clients/claude/doctor/version-check.ts';
import { checkHook, checkOverrides, checkSettings } from '../../clients/claude/doctor/settings-checks.ts';
import { failed, ok, type Verdict, warning } from '../../clients/claude/doctor/verdict.ts';

/** It starts no service, and contacts nothing but Plateau's port and the upstream. */
export async function diagnose(context: ClientContext): Promise<Diagnosis> {
  const { env, dataDir } = context;
  const status = await connectionStatus(context);
  const version = clientVersion(env);
  if (status.via === 'mod') return diagnoseMod(context, status, await version);
  const service = await findService(dataDir);
  const gateway = readRoute(dataDir)?.gateway ?? status.gateway;
  const upstream = (await chosenUpstream(dataDir, service)) ?? gateway;
  // Unreadable settings may name a gateway, so Anthropic cannot be assumed.
  const isUnknown = !upstream && status.state === 'unreadable';
  const [port, reach, database, client] = await Promise.all([
    checkPort(status, service),
    isUnknown
      ? warning('It cannot be told from the settings.', 'Correct the settings first.')
      : checkUpstream(upstream ?? DEFAULT_UPSTREAM, env, dataDir),
    checkDatabase(dataDir),
    version.then(checkClient),
  ]);
  const checks = [
    ...named('port', [port]),
    ...named('settings', checkSettings(status)),
    ...named('overrides', checkOverrides(context, status)),
    ...named('hook', checkHook(context, status)),
    ...named('upstream', [reach]),
    ...named('database', [database]),
    ...named('client', [client]),
  ];
  return { healthy: checks.every((check) => check.status !== 'failed'), checks };
}

/** The mod has no port to hold, no hook and no upstream. */
async function diagnoseMod(
  context: ClientContext,
  { problem }: ConnectionStatus,
  version: string | undefined,
): Promise<Diagnosis> {
  const obstacle = modObstacle(context, version) ?? (await troubleOfMod(context.dataDir));
  const checks = [
    ...named('settings', [
      problem ? failed(problem, 'Run `plateau connect --via mod`.') : ok("Claude Code loads Plateau's mod."),
    ]),
    ...named('mod', [
      obstacle
        ? failed(obstacle.replace(` ${USE_THE_PROXY}`, ''), USE_THE_PROXY)
        : ok('Nothing is known to keep it idle.'),
    ]),
    ...named('database', [await checkDatabase(context.dataDir)]),
    ...named('client', [checkClient(version)]),
  ];
  return { healthy: checks.every((check) => check.status !== 'failed'), checks };
}

/** What only a running session shows. */
async function troubleOfMod(dataDir: string): Promise<string | undefined> {
  const incidents = await readOnce(dataDir, listIncidents).catch(() => []);
  return incidents.find(({ kind, dismissed }) => kind === 'mod' && !dismissed)?.message;
}

async function chosenUpstream(dataDir: string, service: ServiceInfo | undefined): Promise<string | null | undefined> {
  if (service) return (await askUpstream(service))?.url;
  // A database that cannot be read has a check of its own.
  return readOnce(dataDir, (db) => readSettings(db).upstream).catch(() => undefined);
}

function named(id: Check['id'], verdicts: Verdict[]): Check[] {
  return verdicts.map((verdict) => ({ id, ...verdict }));
}
