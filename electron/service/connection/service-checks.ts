// What lies behind the settings: the port and the database.
import fs from 'node:fs';
import type { ConnectionStatus } from '../../../shared/api/connection.ts';
import { CLIENT_NAMES, commandFor, DEFAULT_CLIENT } from '../../../shared/clients.ts';
import { askHealth, describePortHolder } from '../../instance/own-routes-client.ts';
import { dataPaths } from '../../install/data-folder.ts';
import type { ServiceInfo } from '../../instance/discovery.ts';
import { messageOf } from '../../base/user-error.ts';
import { VERSION } from '../../install/version.ts';
import { withStore } from '../../store/store.ts';
import { isFree } from '../../base/loopback.ts';
import { failed, fromMessage, ok, type Verdict, warning } from '../../clients/common/verdict.ts';

export async function checkPort(
  { client, proxyUrl, state }: ConnectionStatus,
  service: ServiceInfo | undefined,
): Promise<Verdict> {
  const port = Number(new URL(proxyUrl).port);
  if (service && (client === DEFAULT_CLIENT || service.ports[client])) {
    const running = `Plateau ${service.version} is listening on ${proxyUrl} (process ${service.pid})`;
    const restart = 'Open the app, or run `plateau serve --take-over`.';
    if (service.passThrough) return warning(`${running}, and only passes calls through.`, restart);
    return service.version === VERSION ? ok(`${running}.`) : warning(`${running}, but this is ${VERSION}.`, restart);
  }
  if (await isFree(port)) {
    const next = state === 'connected' ? ' The next session starts it.' : '';
    return ok(
      `Plateau is not ${service ? `listening for ${CLIENT_NAMES[client].name}` : 'running'}, and port ${port} is free.${next}`,
    );
  }
  const holder = describePortHolder(await askHealth(port));
  return failed(
    `Port ${port} is in use by ${holder}.`,
    `Stop it, or move with \`${commandFor(client, 'connect')} --port NUMBER\`.`,
  );
}

export async function checkDatabase(dataDir: string): Promise<Verdict> {
  const { database } = dataPaths(dataDir);
  if (!fs.existsSync(database)) return ok(`There is none yet. The first call makes ${database}.`);
  try {
    if (await withStore(dataDir, (store) => store.isWhole())) return ok(`${database} is whole and writable.`);
    return failed(`${database} is damaged.`, 'Quit Plateau and move the file away. Plateau then begins a new one.');
  } catch (error) {
    return fromMessage(messageOf(error));
  }
}
