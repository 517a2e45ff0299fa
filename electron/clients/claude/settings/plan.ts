// Decides which entries connecting adds, and says why.
import type { SettingsChange } from '../../../../shared/api/connection.ts';
import { basename, delimiter } from 'node:path';
import { loopbackUrl } from '../../../base/loopback.ts';
import type { Edit, Entry } from '../../../edits/format.ts';
import { dataPaths } from '../../../install/data-folder.ts';
import { guardCommand, hookCommand, statusLineCommand } from '../hook/script.ts';
import { type Environment, MOD_FOLDERS } from '../locations.ts';
import type { Connection, ProxyConnection } from './notes.ts';
import { BASE_URL, routingVariables, STATUS_REFRESH_SECONDS } from './routing.ts';
import { shownUrl } from '../../common/urls.ts';

/** In seconds. A cold start, with a database to migrate, takes a few. */
const HOOK_TIMEOUT = 60;

export interface Plan extends Pick<Connection, 'dataDir' | 'proxy' | 'mod' | 'statusLine'> {
  configDir: string;
  /** The variables that the user has set. */
  chosen: Environment;
}

export type PlannedEntry = Entry & { shown: string; reason: string };

export function planEntries(plan: Plan): PlannedEntry[] {
  const { proxy, mod, dataDir, chosen } = plan;
  return [...(proxy ? proxyEntries(proxy, plan) : []), ...(mod ? [modEntry(dataDir, chosen)] : [])];
}

function proxyEntries({ port, wasDirect }: ProxyConnection, { configDir, chosen, statusLine }: Plan): PlannedEntry[] {
  const variables = routingVariables(wasDirect, chosen).map(({ name, value, reason }) => variable(name, value, reason));
  const entries = [urlEntry(loopbackUrl(port)), ...variables, hookEntry(configDir), guardEntry(configDir)];
  return statusLine ? [...entries, statusLineEntry(configDir)] : entries;
}

/** The user's own mods stay in the list, behind Plateau's, so that none of them answers its `/compact`. Another data folder's Plateau goes. */
export function modEntry(dataDir: string, chosen: Environment): PlannedEntry {
  const { mod } = dataPaths(dataDir);
  const others = (chosen[MOD_FOLDERS] ?? '')
    .split(delimiter)
    .filter((each) => each && basename(each) !== basename(mod));
  const entry = variable(MOD_FOLDERS, [mod, ...others].join(delimiter), "Loads Plateau's mod in each session");
  return { ...entry, member: { text: mod, separator: delimiter } };
}

export function describeChanges(planned: readonly PlannedEntry[], edit: Edit): SettingsChange[] {
  return planned.flatMap(({ path, shown, reason }) => {
    const key = path.join('.');
    const made = edit.entries.find((entry) => entry.path.join('.') === key);
    if (!made) return [];
    const before = String(JSON.parse(made.replaced ?? 'null') ?? '');
    const replaces = before === '' ? null : path.includes(BASE_URL) ? shownUrl(before) : before;
    return [{ key, value: shown, replaces, reason }];
  });
}

export function urlEntry(url: string): PlannedEntry {
  return variable(BASE_URL, url, 'Sends Claude Code through Plateau, on this computer');
}

export function hookEntry(configDir: string): PlannedEntry {
  return {
    kind: 'item',
    path: ['hooks', 'SessionStart'],
    value: { hooks: [{ type: 'command', command: hookCommand(configDir), timeout: HOOK_TIMEOUT }] },
    shown: 'plateau/hook.sh',
    reason: 'Starts Plateau if it is down, and restarts it after a crash',
  };
}

export function guardEntry(configDir: string): PlannedEntry {
  return {
    kind: 'item',
    path: ['hooks', 'UserPromptSubmit'],
    value: { hooks: [{ type: 'command', command: guardCommand(configDir), timeout: HOOK_TIMEOUT }] },
    shown: 'plateau/hook.sh',
    reason: 'Stops a prompt whose key would reach the wrong host',
  };
}

export function statusLineEntry(configDir: string): PlannedEntry {
  return {
    kind: 'value',
    path: ['statusLine'],
    value: { type: 'command', command: statusLineCommand(configDir), refreshInterval: STATUS_REFRESH_SECONDS },
    shown: 'plateau statusline',
    reason: "Shows the session's saving under the prompt",
  };
}

function variable(name: string, value: string, reason: string): PlannedEntry {
  return { kind: 'value', path: ['env', name], value, shown: value, reason };
}
