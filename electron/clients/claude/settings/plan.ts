// Decides which entries connecting adds, and says why.
import type { SettingsChange } from '../../../../shared/api/connection.ts';
import { delimiter } from 'node:path';
import { dataPaths } from '../../../install/data-folder.ts';
import type { Edit, Entry } from './entries.ts';
import { guardCommand, hookCommand, statusLineCommand } from '../hook/script.ts';
import type { Environment } from '../locations.ts';
import {
  BASE_URL,
  routingVariables,
  STATUS_REFRESH_SECONDS,
  savedPermissions,
  savedReadRule,
  shownUrl,
} from './routing.ts';

/** In seconds. A cold start, with a database to migrate, takes a few. */
const HOOK_TIMEOUT = 60;

export interface Plan {
  configDir: string;
  dataDir: string;
  proxyUrl: string;
  /** False if the client was behind a gateway already. */
  wasDirect: boolean;
  /** The variables that the user has set. */
  chosen: Environment;
  statusLine: boolean;
}

export type PlannedEntry = Entry & { shown: string; reason: string };

export function planEntries({ configDir, dataDir, proxyUrl, wasDirect, chosen, statusLine }: Plan): PlannedEntry[] {
  const variables = routingVariables(wasDirect, chosen).map(({ name, value, reason }) => variable(name, value, reason));
  const entries = [
    urlEntry(proxyUrl),
    ...variables,
    readEntry(dataDir),
    folderEntry(dataDir),
    hookEntry(configDir),
    guardEntry(configDir),
  ];
  return statusLine ? [...entries, statusLineEntry(configDir)] : entries;
}

const MOD_FOLDERS = 'CLAUDE_CODE_PLUGIN_DIRS';

/** The base URL is left alone. The user's own mods stay in the list. */
export function planModEntries(dataDir: string, chosen: Environment): PlannedEntry[] {
  const { mod } = dataPaths(dataDir);
  const others = (chosen[MOD_FOLDERS] ?? '').split(delimiter).filter((folder) => folder && folder !== mod);
  const loading = variable(MOD_FOLDERS, [...others, mod].join(delimiter), "Loads Plateau's mod in each session");
  return [loading, readEntry(dataDir), folderEntry(dataDir)];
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

export function readEntry(dataDir: string): PlannedEntry {
  const rule = savedReadRule(dataDir);
  const reason = 'Lets the agent read the outputs that Plateau moves out of its context';
  return { kind: 'item', path: ['permissions', 'allow'], value: rule, shown: rule, reason };
}

export function folderEntry(dataDir: string): PlannedEntry {
  const [folder = ''] = savedPermissions(dataDir).additionalDirectories;
  const reason = 'Keeps them readable where reads outside the project are blocked';
  return { kind: 'item', path: ['permissions', 'additionalDirectories'], value: folder, shown: folder, reason };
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
