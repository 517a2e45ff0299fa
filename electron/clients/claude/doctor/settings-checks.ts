// What Claude Code's settings say, at every level.
import fs from 'node:fs';
import type { ConnectionStatus } from '../../../../shared/api/connection.ts';
import { DEFAULT_UPSTREAM } from '../../../install/addresses.ts';
import { messageOf } from '../../../base/user-error.ts';
import { hasEntry } from '../../../edits/json/entries.ts';
import { hookLauncher } from '../../common/hook-script.ts';
import { levelText, readLevel, type SettingsLevel, settingsLevels } from '../settings/levels.ts';
import { claudeConfigDir, connectionFiles } from '../locations.ts';
import { guardEntry, hookEntry } from '../settings/plan.ts';
import { routes } from '../settings/route.ts';
import {
  BASE_URL,
  clientVariables,
  exemptingVariables,
  type ClientContext,
  type VariableSource,
  variableSources,
} from '../settings/routing.ts';
import { shownUrl } from '../../common/urls.ts';
import { readSettingsText } from '../settings/file.ts';
import { failed, ok, type Verdict, warning } from '../../common/verdict.ts';

const CONNECT = 'Run `plateau connect`.';
const OTHER_PROVIDERS = ['CLAUDE_CODE_USE_BEDROCK', 'CLAUDE_CODE_USE_VERTEX', 'CLAUDE_CODE_USE_FOUNDRY'];

export function checkOverrides(context: ClientContext, { proxyUrl, state }: ConnectionStatus): Verdict[] {
  const sources = variableSources(context);
  const strongest = (name: string): VariableSource | undefined => sources.find(({ variables }) => variables[name]);
  const verdicts = settingsLevels(context)
    .filter(({ name }) => name !== 'user')
    .flatMap(checkReadable);

  const winner = strongest(BASE_URL);
  const url = winner?.variables[BASE_URL];
  if (winner && url && url !== proxyUrl && ['managed', 'local', 'project'].includes(winner.name)) {
    const fix = winner.name === 'managed' ? 'Ask your administrator.' : 'Remove it there, or use `plateau run`.';
    verdicts.push(failed(`${winner.file} sets ${BASE_URL} to ${shownUrl(url)}, which outranks Plateau's.`, fix));
  }
  const inShell = context.env[BASE_URL];
  const forwardedTo = routes.read(context.dataDir)?.gateway ?? DEFAULT_UPSTREAM;
  if (state === 'connected' && inShell && ![proxyUrl, shownUrl(forwardedTo)].includes(shownUrl(inShell))) {
    const finding = `Your shell sets ${BASE_URL} to ${shownUrl(inShell)}, but calls do not go there.`;
    verdicts.push(warning(finding, 'Use `plateau run` here, or `plateau connect --upstream URL` for every session.'));
  }
  for (const name of OTHER_PROVIDERS) {
    const source = strongest(name);
    if (!isOn(source?.variables[name])) continue;
    const finding = `${name} is set in ${source?.file ?? 'the environment'}, so calls bypass Plateau.`;
    verdicts.push(failed(finding, 'Unset it to use the Anthropic API. Plateau does not speak to that provider.'));
  }
  if (state === 'connected' && exemptingVariables(clientVariables(context)).length > 0) {
    verdicts.push(failed('A proxy is set, and Claude Code would send it the calls meant for Plateau.', CONNECT));
  }
  return verdicts.length > 0 ? verdicts : [ok(`No settings for ${context.cwd} outrank yours.`)];
}

export function checkHook({ env, cwd }: ClientContext, { state, settingsPath }: ConnectionStatus): Verdict[] {
  if (state === 'disconnected') return [ok('None is needed until Claude Code is connected.')];
  const configDir = claudeConfigDir(env);
  const { hook } = connectionFiles(configDir);
  if (state === 'unreadable') return [warning('It cannot be checked.', 'Correct the settings first.')];
  if (!hasEntry(readSettingsText(settingsPath), hookEntry(configDir))) {
    return [failed('The settings have no hook to start Plateau.', CONNECT)];
  }
  if (!fs.existsSync(hook)) return [failed(`${hook} is missing.`, CONNECT)];
  const launcher = hookLauncher(fs.readFileSync(hook, 'utf8'));
  if (!launcher || !fs.existsSync(launcher)) {
    return [failed(`The hook starts ${launcher ?? 'a copy of Plateau'}, which is no longer there.`, CONNECT)];
  }
  for (const key of ['disableAllHooks', 'allowManagedHooksOnly']) {
    const level = settingsLevels({ env, cwd }).find((each) => key in readLevel(each));
    if (!level || readLevel(level)[key] !== true) continue;
    const fix = 'Remove that setting, or keep the app or `plateau serve` running.';
    return [warning(`${level.file} sets ${key}, so nothing starts Plateau when it is down.`, fix)];
  }
  if (!hasEntry(readSettingsText(settingsPath), guardEntry(configDir))) {
    return [warning('No hook stops a prompt whose key would reach the wrong host.', CONNECT)];
  }
  return [ok(`It starts ${launcher} when Plateau is down.`)];
}

function checkReadable(level: SettingsLevel): Verdict[] {
  try {
    levelText(level);
    return [];
  } catch (error) {
    return [warning(messageOf(error), 'Claude Code ignores that file until it is corrected.')];
  }
}

function isOn(value = ''): boolean {
  return /^(1|true|yes|on)$/i.test(value);
}
