import fs from 'node:fs';
import type { Check, ConnectionStatus } from '../../../../shared/api/connection.ts';
import { askFixedUpstream } from '../../../instance/codex-port.ts';
import { hookLauncher } from '../../common/hook-script.ts';
import { installedVersion, isOlder } from '../../common/program.ts';
import { checkSettings } from '../../common/settings-check.ts';
import { failed, fromMessage, named, ok, type Verdict, warning } from '../../common/verdict.ts';
import type { ClientContext, ServiceChecks } from '../../interfaces/connector.ts';
import { codexProvider } from '../provider.ts';
import { isTrusted } from '../settings/hook-trust.ts';
import { CLIENT } from '../settings/configuration.ts';
import { holds, readConnected } from '../settings/connected.ts';
import { hookEntry } from '../settings/entries.ts';
import { codexFiles, codexHome } from '../settings/locations.ts';
import { readLogin } from './login.ts';
import { levelsWithoutPlateau } from './proposal.ts';
import { refusalOfWorkspace } from './refusals.ts';
import { connectionStatus } from './status.ts';

const CONNECT = 'Run `plateau connect --client codex`.';
const TESTED_FROM = '0.177.0';
const UNKNOWN = warning('It cannot be told from the settings.', 'Correct the settings first.');

export async function diagnose(context: ClientContext, checks: ServiceChecks): Promise<Omit<Check, 'client'>[]> {
  const status = await connectionStatus(context);
  const isReadable = status.state !== 'unreadable';
  const [port, overrides, upstream, database, version] = await Promise.all([
    checks.port(status),
    isReadable ? checkRefusals(context, status) : UNKNOWN,
    isReadable ? upstreamOf(context, status).then((url) => checks.upstream(url, '/responses')) : UNKNOWN,
    checks.database(),
    installedVersion(CLIENT, context.env),
  ]);
  return [
    ...named('port', [port]),
    ...named('settings', [checkSettings(status)]),
    ...named('overrides', [overrides]),
    ...named('hook', [isReadable ? checkHook(context, status) : UNKNOWN]),
    ...named('upstream', [upstream]),
    ...named('database', [database]),
    ...named('client', [checkVersion(version)]),
  ];
}

async function upstreamOf({ env, dataDir }: ClientContext, { gateway }: ConnectionStatus): Promise<string> {
  const headers = readLogin(codexHome(env))?.kind === 'plan' ? { 'chatgpt-account-id': 'any' } : {};
  return (await askFixedUpstream(dataDir)) ?? gateway ?? codexProvider.upstreamFor(headers);
}

async function checkRefusals({ env, dataDir }: ClientContext, status: ConnectionStatus): Promise<Verdict> {
  const home = codexHome(env);
  const refusal =
    status.refusal ??
    (await refusalOfWorkspace({ env, dataDir }, levelsWithoutPlateau(home, readConnected(home, dataDir))));
  return refusal ? fromMessage(refusal) : ok('Neither a provider of your own nor data residency stands in the way.');
}

function checkHook({ env, dataDir }: ClientContext, { state }: ConnectionStatus): Verdict {
  if (state === 'disconnected') return ok('None is needed until Codex is connected.');
  const home = codexHome(env);
  const { config, hooks } = readConnected(home, dataDir);
  const { script } = codexFiles(home);
  if (!holds(hooks, hookEntry(home))) return failed(`${hooks.path} has no hook to start Plateau.`, CONNECT);
  if (!fs.existsSync(script)) return failed(`${script} is missing.`, CONNECT);
  const launcher = hookLauncher(fs.readFileSync(script, 'utf8'));
  if (!launcher || !fs.existsSync(launcher)) {
    return failed(`The hook starts ${launcher ?? 'a copy of Plateau'}, which is no longer there.`, CONNECT);
  }
  if (isTrusted(home, config, hooks)) return ok(`It starts ${launcher} when Plateau is down.`);
  return warning(
    'You have not trusted the hook in Codex, so nothing starts Plateau when it is down.',
    'Start `codex`, and trust the hook when it asks or under `/hooks`.',
  );
}

function checkVersion(version: string | undefined): Verdict {
  if (!version) return warning('`codex --version` gave no version.', 'Install Codex, or put it on the PATH.');
  if (!isOlder(version, TESTED_FROM)) return ok(`Codex ${version}.`);
  return warning(`Codex ${version} is older than any that Plateau was tested with (${TESTED_FROM}).`, 'Update Codex.');
}
