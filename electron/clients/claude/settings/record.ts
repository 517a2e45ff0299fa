// What connecting did to one Claude Code configuration, kept beside its settings so that it can be undone.
import fs from 'node:fs';
import { z } from 'zod';
import { cliCommand } from '../../../install/installation.ts';
import { loopbackUrl } from '../../../base/loopback.ts';
import { readStored, replaceFile, writeStored } from '../../../base/files.ts';
import { DEFAULT_PORT, DEFAULT_UPSTREAM } from '../../../install/addresses.ts';
import { editSchema, hasEntry, removeEntries } from './entries.ts';
import { hookScript } from '../hook/script.ts';
import { refreshMod } from '../mod/install.ts';
import { connectionFiles } from '../locations.ts';
import { displacedSetting } from './routing.ts';
import { folderEntry, guardEntry, hookEntry, readEntry, statusLineEntry, urlEntry } from './plan.ts';
import { readRoute } from './route.ts';
import { decodeSettings, readBytes, type SettingsFile, sameBytes, writeSettingsFile } from './file.ts';

const recordSchema = z.object({
  version: z.literal(1),
  /** Absent for the proxy. */
  via: z.literal('mod').optional(),
  dataDir: z.string(),
  port: z.number(),
  gateway: z.string().nullable(),
  /** False if the client was behind a gateway already. */
  wasDirect: z.boolean(),
  /** The base URL of the shell that connected, which the user chose to replace with `--upstream`. */
  overridden: z.string().optional(),
  connectedAt: z.number().nullable(),
  edit: editSchema,
});
export type ConnectionRecord = z.infer<typeof recordSchema>;

export function readRecord(configDir: string): ConnectionRecord | undefined {
  return readStored(connectionFiles(configDir).record, recordSchema);
}

/** The record, or where that was deleted but our hook is still in the settings, the best guess at it. */
export function findRecord(configDir: string, settings: SettingsFile, dataDir: string): ConnectionRecord | undefined {
  const stored = readRecord(configDir);
  if (stored || !hasEntry(settings.text, hookEntry(configDir))) return stored;
  const { port = DEFAULT_PORT, gateway = null } = readRoute(dataDir) ?? {};
  const url = { ...urlEntry(loopbackUrl(port)), replaced: gateway ? JSON.stringify(gateway) : undefined };
  const entries = [
    url,
    readEntry(dataDir),
    folderEntry(dataDir),
    hookEntry(configDir),
    guardEntry(configDir),
    statusLineEntry(configDir),
  ];
  const hooks = [['hooks'], ['hooks', 'SessionStart'], ['hooks', 'UserPromptSubmit']];
  const created = [
    ['env'],
    ['permissions'],
    ['permissions', 'allow'],
    ['permissions', 'additionalDirectories'],
    ...hooks,
  ];
  return { version: 1, dataDir, port, gateway, wasDirect: !gateway, connectedAt: null, edit: { entries, created } };
}

/** The settings less our entries. They are `exact`, the very bytes from before, unless edited since. */
export function withoutPlateau(
  configDir: string,
  settings: SettingsFile,
  record: ConnectionRecord | undefined,
): SettingsFile & { exact: boolean } {
  if (!record || !settings.bytes) return { ...settings, exact: false };
  const files = connectionFiles(configDir);
  const backup = readBytes(files.backup);
  const stripped = decodeSettings(settings.path, settings.encode(removeEntries(settings.text, record.edit)));
  // No backup means that there was no file, unless someone deleted the backup.
  const hasOriginal = backup !== undefined || stripped.text.trim() === '{}';
  const exact = hasOriginal && sameBytes(settings.bytes, readBytes(files.written));
  return { ...(exact ? decodeSettings(settings.path, backup) : stripped), exact };
}

export interface SettingsUpdate {
  current: SettingsFile;
  original: SettingsFile;
  text: string;
  record: ConnectionRecord;
}

/** The way back is on disk before the settings change, and is as it was if they cannot. */
export function applyUpdate(configDir: string, { current, original, text, record }: SettingsUpdate): void {
  const files = connectionFiles(configDir);
  const isFirst = !fs.existsSync(files.folder);
  const before = [files.backup, files.written, files.record, files.hook].map(
    (file) => [file, readBytes(file)] as const,
  );
  try {
    keep(files.backup, original.bytes);
    keep(files.written, original.encode(text));
    writeStored(files.record, record);
    if (record.via !== 'mod') writeHook(configDir, record);
    writeSettingsFile(current, original.encode(text));
  } catch (error) {
    if (isFirst) fs.rmSync(files.folder, { recursive: true, force: true });
    else for (const [file, bytes] of before) keep(file, bytes);
    throw error;
  }
}

/** Points the hooks at this copy of Plateau, which may have been moved or updated. The settings stay as they are. */
export function refreshHooks(dataDir: string): void {
  refreshMod(dataDir);
  for (const configDir of readRoute(dataDir)?.configDirs ?? []) {
    const record = readRecord(configDir);
    if (record?.dataDir === dataDir) writeHook(configDir, record);
  }
}

function writeHook(configDir: string, { dataDir, port, gateway, overridden }: ConnectionRecord): void {
  const urls = { proxyUrl: loopbackUrl(port), directUrl: gateway ?? DEFAULT_UPSTREAM, overridden };
  const heedsLaunch = !displacedSetting(configDir);
  const script = hookScript({ configDir, dataDir, ...urls, heedsLaunch, command: cliCommand() });
  replaceFile(connectionFiles(configDir).hook, script);
}

function keep(file: string, bytes: Buffer | undefined): void {
  if (bytes) replaceFile(file, bytes);
  else fs.rmSync(file, { force: true });
}
