// The hook's script, and the two copies of the settings by which it can leave with no Plateau to help it.
// They follow from the settings and their record, and are written again after each change to those.
import fs from 'node:fs';
import { replaceFile } from '../../../base/files.ts';
import { loopbackUrl } from '../../../base/loopback.ts';
import { decodeJson } from '../../../edits/json/format.ts';
import { type LayeredFile, withoutLayer } from '../../../edits/layers.ts';
import { readBytes, removeDrafts, removeIfEmpty, sameBytes } from '../../../edits/user-file.ts';
import { DEFAULT_UPSTREAM } from '../../../install/addresses.ts';
import { cliCommand } from '../../../install/installation.ts';
import { connectionFiles } from '../locations.ts';
import { connectionIn } from './configuration.ts';
import { variablesIn } from './file.ts';
import { CONNECTION } from './notes.ts';
import { BASE_URL } from './routing.ts';
import { hookScript } from '../hook/script.ts';

/** Does nothing for a file that holds no connection. `isAll` says that no other file has layers in the record. */
export function writeConnectionFiles(configDir: string, settings: LayeredFile, isAll: boolean): void {
  const connection = connectionIn(settings.layers);
  if (!connection) return;
  const { dataDir, proxy } = connection;
  const original = withoutLayer(settings, CONNECTION);
  const script =
    proxy &&
    hookScript({
      configDir,
      dataDir,
      proxyUrl: loopbackUrl(proxy.port),
      directUrl: proxy.gateway ?? DEFAULT_UPSTREAM,
      overridden: proxy.overridden,
      heedsLaunch: !variablesIn(decodeJson(original).text)[BASE_URL],
      hadSettings: original.bytes !== undefined,
      endsRecord: isAll && original.layers.length === 0,
      command: cliCommand(),
    });
  const { backup, hook, written } = connectionFiles(configDir);
  const wanted = new Map([
    [backup, original.bytes],
    [hook, script ? Buffer.from(script) : undefined],
    [written, script ? settings.bytes : undefined],
  ]);
  if ([...wanted].every(([file, bytes]) => sameBytes(readBytes(file), bytes))) return;
  // The hook restores the backup only over settings that equal `written`, so that goes first and comes back last.
  fs.rmSync(written, { force: true });
  for (const [file, bytes] of wanted) {
    removeDrafts(file);
    if (!bytes) fs.rmSync(file, { force: true });
    else if (!sameBytes(readBytes(file), bytes)) replaceFile(file, bytes);
  }
}

export function removeConnectionFiles(configDir: string): void {
  const { folder, ...files } = connectionFiles(configDir);
  if (!fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return;
  for (const file of [files.written, files.hook, files.backup, files.clients]) {
    removeDrafts(file);
    fs.rmSync(file, { recursive: true, force: true, maxRetries: 3 });
  }
  removeIfEmpty(folder);
}
