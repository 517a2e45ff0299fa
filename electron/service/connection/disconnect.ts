import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Disconnection } from '../../../shared/api/connection.ts';
import { stopService } from '../instance/detached.ts';
import { findService } from '../instance/discovery.ts';
import { loopbackUrl } from '../../base/loopback.ts';
import { DEFAULT_UPSTREAM } from '../../install/addresses.ts';
import { dataPaths } from '../../install/data-folder.ts';
import { runningClients } from '../../clients/claude/hook/running-clients.ts';
import { addEntries, hasEntry } from '../../clients/claude/settings/entries.ts';
import { RELOAD_SECONDS } from '../../clients/claude/hook/script.ts';
import { claudeConfigDir, connectionFiles, userSettingsFile } from '../../clients/claude/locations.ts';
import { urlEntry } from '../../clients/claude/settings/plan.ts';
import {
  applyUpdate,
  type ConnectionRecord,
  findRecord,
  readRecord,
  withoutPlateau,
} from '../../clients/claude/settings/record.ts';
import { isRouted, leaveRoute } from '../../clients/claude/settings/route.ts';
import type { ClientContext } from '../../clients/claude/settings/routing.ts';
import { askUpstream } from './service-upstream.ts';
import { readSettingsFile, withPlace, writeSettingsFile } from '../../clients/claude/settings/file.ts';

/** Restores the settings, and lets a service that ran only for them end. */
export async function disconnect({ env, dataDir }: ClientContext): Promise<Disconnection> {
  const configDir = claudeConfigDir(env);
  const connectedTo = readRecord(configDir)?.dataDir ?? dataDir;
  const disconnection = await restoreSettings(configDir, connectedTo);
  // A client that is suspended, or amid its retries, misses the hand-back. The service waits for it, then ends by itself.
  if (disconnection.outcome !== 'not-connected' && disconnection.runningClients === 0)
    await releaseService(connectedTo);
  return disconnection;
}

export async function restoreSettings(configDir: string, dataDir: string): Promise<Disconnection> {
  const settingsPath = userSettingsFile(configDir);
  const record = findRecord(configDir, readSettingsFile(settingsPath), dataDir);
  if (!record) return { settingsPath, outcome: 'not-connected', runningClients: 0 };
  const clients = runningClients(configDir).length;
  const handed = clients > 0 ? await handBack(configDir, record) : undefined;

  const current = readSettingsFile(settingsPath);
  const original = withoutPlateau(configDir, current, handed?.record ?? record);
  writeSettingsFile(current, original.bytes);
  fs.rmSync(connectionFiles(configDir).folder, { recursive: true, force: true, maxRetries: 3 });
  leaveRoute(record.dataDir, configDir);
  if (record.via === 'mod') fs.rmSync(dataPaths(record.dataDir).mod, { recursive: true, force: true, maxRetries: 3 });
  const exact = original.exact && (handed?.exact ?? true);
  return { settingsPath, outcome: exact ? 'restored' : 'entries-removed', runningClients: clients };
}

/** Stops a background service that no settings name any more. The app and `plateau serve` run on. */
export async function releaseService(dataDir: string): Promise<void> {
  const service = await findService(dataDir);
  if (service?.detached && !isRouted(dataDir)) await stopService(dataDir);
}

/** A running client keeps its last URL when the key is removed, so it is first given the direct one. */
async function handBack(
  configDir: string,
  record: ConnectionRecord,
): Promise<{ record: ConnectionRecord; exact: boolean } | undefined> {
  const service = await findService(record.dataDir);
  const directUrl = (service && (await askUpstream(service)))?.url ?? record.gateway ?? DEFAULT_UPSTREAM;
  const current = readSettingsFile(userSettingsFile(configDir));
  // Where the user has changed or removed the URL, that stands.
  if (!hasEntry(current.text, urlEntry(loopbackUrl(record.port)))) return undefined;
  const original = withoutPlateau(configDir, current, record);
  const { text, edit } = withPlace(current.path, () => addEntries(original.text, [urlEntry(directUrl)]));
  // Recorded as a connection, so that a disconnect which is interrupted here can be run again.
  const interim = { ...record, edit };
  applyUpdate(configDir, { current, original, text, record: interim });
  await sleep(RELOAD_SECONDS * 1000);
  return { record: interim, exact: original.exact };
}
