// How a session is started for each way in.
import { randomBytes } from 'node:crypto';
import { isLoopbackPort } from '../../base/loopback.ts';
import { misuse, UserError } from '../../base/user-error.ts';
import { clientVersion } from '../../clients/claude/doctor/version-check.ts';
import { claudeConfigDir } from '../../clients/claude/locations.ts';
import { installMod } from '../../clients/claude/mod/install.ts';
import { modObstacle } from '../../clients/claude/settings/mod-obstacles.ts';
import { variablesOf } from '../../clients/claude/settings/file.ts';
import { type ClientArguments, mergeSettings } from '../../clients/claude/settings/flag.ts';
import { CLIENT, readConnection } from '../../clients/claude/settings/configuration.ts';
import { readRoute } from '../../clients/claude/settings/route.ts';
import {
  BASE_URL,
  type ClientContext,
  isAnthropic,
  ownBaseUrl,
  sessionSettings,
} from '../../clients/claude/settings/routing.ts';
import { DEFAULT_UPSTREAM } from '../../install/addresses.ts';
import { cliCommand } from '../../install/installation.ts';
import { startForMod } from '../../service/connection/revive.ts';
import { ensureService } from '../../instance/detached.ts';
import type { ServiceInfo } from '../../instance/discovery.ts';
import { readRunPath, runPrefix } from '../../instance/run-link.ts';
import { checkUpstream } from '../../service/upstream-choice.ts';
import { noteFolder } from '../../edits/folders.ts';

export interface Launch {
  service: ServiceInfo;
  runId: string;
  client: ClientArguments;
}

interface LaunchOptions {
  port?: number;
  upstream?: string;
}

const newRunId = (): string => randomBytes(6).toString('base64url');

export async function launchViaProxy(
  client: ClientArguments,
  context: ClientContext,
  { port, upstream }: LaunchOptions,
): Promise<Launch> {
  const named = upstream ?? variablesOf(client.settings.env)[BASE_URL] ?? gatewayOfSession(context);
  if (named) checkUpstream(named);
  const service = await ensureService({ dataDir: context.dataDir, port, anyPortIfBusy: port === undefined });
  // The service looks for the session's own folder in the configurations that it knows.
  noteFolder(context.dataDir, CLIENT, claudeConfigDir(context.env));
  const thisRun = { id: newRunId(), gateway: named && seeThrough(named, service) };
  const ours = sessionSettings(service.proxyUrl + runPrefix(service.token, thisRun), context, cliCommand());
  return { service, runId: thisRun.id, client: { ...client, settings: mergeSettings(client.settings, ours) } };
}

export async function launchViaMod(
  client: ClientArguments,
  context: ClientContext,
  { port, upstream }: LaunchOptions,
): Promise<Launch> {
  const { dataDir } = context;
  if (upstream) throw misuse('The mod forwards nothing, so it takes no --upstream.');
  const obstacle = modObstacle(context, await clientVersion(context.env));
  if (obstacle)
    console.error(`plateau: The mod will stay idle. ${obstacle} The proxy works there: leave out --via mod.`);
  const connection = readConnection(claudeConfigDir(context.env));
  if (connection?.mod && connection.dataDir !== dataDir)
    throw new UserError(
      `Claude Code loads the mod of the Plateau in ${connection.dataDir}. Name that folder with --data-dir.`,
    );
  const service = await startForMod(context, port);
  const folder = installMod(dataDir);
  const runId = newRunId();
  // Where the settings name the proxy, this session is sent to where the proxy would have sent it.
  const proxy = !variablesOf(client.settings.env)[BASE_URL] && connection?.proxy;
  const direct = proxy && { [BASE_URL]: ownBaseUrl(context) ?? proxy.gateway ?? DEFAULT_UPSTREAM };
  const settings = mergeSettings(client.settings, { env: { PLATEAU_RUN: runId, ...direct } });
  const others = connection?.mod ? client.others : ['--plugin-dir', folder, ...client.others];
  return { service, runId, client: { ...client, others, settings } };
}

/** The gateway that `connect` displaced is left to the service, where the user's upstream setting outranks it. */
function gatewayOfSession(context: ClientContext): string | undefined {
  const url = ownBaseUrl(context);
  const displaced = readRoute(context.dataDir)?.gateway;
  return url && (displaced ? url === displaced : isAnthropic(url)) ? undefined : url;
}

/** The base URL may name this very service, as in a run started from inside another. */
function seeThrough(gateway: string, { port, token }: ServiceInfo): string | undefined {
  return isLoopbackPort(gateway, port) ? readRunPath(token, new URL(gateway).pathname)?.gateway : gateway;
}
