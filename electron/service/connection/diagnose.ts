import type { Check, Diagnosis } from '../../../shared/api/connection.ts';
import { readOnce } from '../../store/reader.ts';
import { findService, type ServiceInfo } from '../instance/discovery.ts';
import { DEFAULT_UPSTREAM } from '../../install/addresses.ts';
import { readSettings } from '../../store/settings.ts';
import { readRoute } from '../../clients/claude/settings/route.ts';
import type { ClientContext } from '../../clients/claude/settings/routing.ts';
import { askUpstream } from './service-upstream.ts';
import { connectionStatus } from './status.ts';
import { checkDatabase, checkPort, checkUpstream } from './service-checks.ts';
import { checkClient } from '../../clients/claude/doctor/version-check.ts';
import { checkHook, checkOverrides, checkSettings } from '../../clients/claude/doctor/settings-checks.ts';
import { type Verdict, warning } from '../../clients/claude/doctor/verdict.ts';

/** It starts no service, and contacts nothing but Plateau's port and the upstream. */
export async function diagnose(context: ClientContext): Promise<Diagnosis> {
  const { env, dataDir } = context;
  const status = await connectionStatus(context);
  const service = await findService(dataDir);
  const gateway = readRoute(dataDir)?.gateway ?? status.gateway;
  const upstream = (await chosenUpstream(dataDir, service)) ?? gateway;
  // Unreadable settings may name a gateway, so Anthropic cannot be assumed.
  const isUnknown = !upstream && status.state === 'unreadable';
  const [port, reach, database, client] = await Promise.all([
    checkPort(status, service),
    isUnknown
      ? warning('It cannot be told from the settings.', 'Correct the settings first.')
      : checkUpstream(upstream ?? DEFAULT_UPSTREAM, env),
    checkDatabase(dataDir),
    checkClient(env),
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

async function chosenUpstream(dataDir: string, service: ServiceInfo | undefined): Promise<string | null | undefined> {
  if (service) return (await askUpstream(service))?.url;
  // A database that cannot be read has a check of its own.
  return readOnce(dataDir, (db) => readSettings(db).upstream).catch(() => undefined);
}

function named(id: Check['id'], verdicts: Verdict[]): Check[] {
  return verdicts.map((verdict) => ({ id, ...verdict }));
}
