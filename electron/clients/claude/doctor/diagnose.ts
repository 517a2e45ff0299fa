import type { Check, Diagnosis } from '../../../../shared/api/connection.ts';
import { withReader } from '../../../control/reach.ts';
import { findService } from '../../../service/discovery.ts';
import { DEFAULT_UPSTREAM, type ServiceInfo } from '../../../service/types.ts';
import { readSettings } from '../../../store/settings.ts';
import { readRoute } from '../route.ts';
import type { Surroundings } from '../routing.ts';
import { askUpstream } from '../service-upstream.ts';
import { connectionStatus } from '../status.ts';
import { checkClient, checkDatabase, checkPort, checkUpstream } from './service-checks.ts';
import { checkHook, checkOverrides, checkSettings } from './settings-checks.ts';
import { type Verdict, warning } from './verdict.ts';

/** It starts no service, and contacts nothing but Plateau's port and the upstream. */
export async function diagnose(surroundings: Surroundings): Promise<Diagnosis> {
  const { env, dataDir } = surroundings;
  const status = await connectionStatus(surroundings);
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
    ...named('overrides', checkOverrides(surroundings, status)),
    ...named('hook', checkHook(surroundings, status)),
    ...named('upstream', [reach]),
    ...named('database', [database]),
    ...named('client', [client]),
  ];
  return { healthy: checks.every((check) => check.status !== 'failed'), checks };
}

async function chosenUpstream(dataDir: string, service: ServiceInfo | undefined): Promise<string | null | undefined> {
  if (service) return (await askUpstream(service))?.url;
  // A database that cannot be read has a check of its own.
  return withReader(dataDir, (reader) => reader.read(readSettings).upstream).catch(() => undefined);
}

function named(id: Check['id'], verdicts: Verdict[]): Check[] {
  return verdicts.map((verdict) => ({ id, ...verdict }));
}
