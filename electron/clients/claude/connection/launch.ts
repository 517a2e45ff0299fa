// How a session is started for each way in.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { OWNER_ONLY_FILE } from '../../../base/files.ts';
import type { Connector, LaunchOptions } from '../../interfaces/connector.ts';
import { isLoopbackPort } from '../../../base/loopback.ts';
import { misuse, UserError } from '../../../base/user-error.ts';
import { clientVersion } from '../doctor/version-check.ts';
import { claudeConfigDir } from '../locations.ts';
import { installMod } from '../mod/install.ts';
import { modObstacle, needsModForCaps } from '../settings/mod-obstacles.ts';
import { variablesOf } from '../settings/file.ts';
import { type ClientArguments, mergeSettings, settingSources, takeSettings } from '../settings/flag.ts';
import { CLIENT, readConnection } from '../settings/configuration.ts';
import { routes } from '../settings/route.ts';
import { BASE_URL, type ClientContext, isAnthropic, ownBaseUrl, sessionSettings } from '../settings/routing.ts';
import { DEFAULT_UPSTREAM } from '../../../install/addresses.ts';
import { cliCommand } from '../../../install/installation.ts';
import { startForMod } from './revive.ts';
import { ensureService } from '../../../instance/detached.ts';
import type { ServiceInfo } from '../../../instance/discovery.ts';
import { readRunPath, runPrefix } from '../../../instance/run-link.ts';
import { checkUpstream } from '../../../instance/service-upstream.ts';
import { noteFolder } from '../../../edits/folders.ts';

interface Launch {
  service: ServiceInfo;
  client: ClientArguments;
}

export const launch: Connector['launch'] = async (args, runId, given, options) => {
  const theirs = takeSettings(args);
  const env = { ...given.env, ...variablesOf(theirs.settings.env) };
  const context = { ...given, env, sources: settingSources(theirs.others) };
  const { service, client } = await (options.via === 'mod' ? viaMod : viaProxy)(theirs, runId, context, options);
  const restart = (): Promise<unknown> => ensureService({ dataDir: given.dataDir, port: service.port });
  return { service, restart, withArguments: (start) => withArguments(client, start) };
};

async function withArguments(
  { others, settings, isPrivate }: ClientArguments,
  start: (args: string[]) => Promise<number>,
): Promise<number> {
  const json = JSON.stringify(settings);
  if (!isPrivate) return start(['--settings', json, ...others]);
  const folder = mkdtempSync(join(tmpdir(), 'plateau-run-'));
  try {
    const file = join(folder, 'settings.json');
    writeFileSync(file, json, { mode: OWNER_ONLY_FILE });
    return await start(['--settings', file, ...others]);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

async function viaProxy(
  client: ClientArguments,
  runId: string,
  context: ClientContext,
  { port, upstream }: LaunchOptions,
): Promise<Launch> {
  const named = upstream ?? variablesOf(client.settings.env)[BASE_URL] ?? gatewayOfSession(context);
  if (named) checkUpstream(named);
  const service = await ensureService({ dataDir: context.dataDir, port, anyPortIfBusy: port === undefined });
  // The service looks for the session's own folder in the configurations that it knows.
  noteFolder(context.dataDir, CLIENT, claudeConfigDir(context.env));
  const thisRun = { id: runId, gateway: named && seeThrough(named, service) };
  const ours = sessionSettings(service.proxyUrl + runPrefix(service.token, thisRun), context, cliCommand());
  const settings = mergeSettings(client.settings, ours);
  if (!needsModForCaps(context) || readConnection(claudeConfigDir(context.env))?.mod)
    return { service, client: { ...client, settings } };
  const others = ['--plugin-dir', installMod(context.dataDir), ...client.others];
  return { service, client: { ...client, others, settings: mergeSettings(settings, { env: { PLATEAU_RUN: runId } }) } };
}

async function viaMod(
  client: ClientArguments,
  runId: string,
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
  // Where the settings name the proxy, this session is sent to where the proxy would have sent it.
  const proxy = !variablesOf(client.settings.env)[BASE_URL] && connection?.proxy;
  const direct = proxy && { [BASE_URL]: ownBaseUrl(context) ?? proxy.gateway ?? DEFAULT_UPSTREAM };
  const settings = mergeSettings(client.settings, { env: { PLATEAU_RUN: runId, ...direct } });
  const others = connection?.mod ? client.others : ['--plugin-dir', folder, ...client.others];
  return { service, client: { ...client, others, settings } };
}

/** The gateway that `connect` displaced is left to the service, where the user's upstream setting outranks it. */
function gatewayOfSession(context: ClientContext): string | undefined {
  const url = ownBaseUrl(context);
  const displaced = routes.read(context.dataDir)?.gateway;
  return url && (displaced ? url === displaced : isAnthropic(url)) ? undefined : url;
}

/** The base URL may name this very service, as in a run started from inside another. */
function seeThrough(gateway: string, { port, token }: ServiceInfo): string | undefined {
  return isLoopbackPort(gateway, port) ? readRunPath(token, new URL(gateway).pathname)?.gateway : gateway;
}
