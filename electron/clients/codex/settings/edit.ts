// Every change to Codex's settings is made here, so that the hook's script and the backup always agree with them.
import fs from 'node:fs';
import { replaceFile } from '../../../base/files.ts';
import { UserError } from '../../../base/user-error.ts';
import { editConfiguration, type Write } from '../../../edits/editor.ts';
import { type LayeredFile, withoutLayer } from '../../../edits/layers.ts';
import { readLayered, readLayers } from '../../../edits/record.ts';
import { decodeToml, valueNamed } from '../../../edits/toml/text.ts';
import { readBytes, removeDrafts, removeIfEmpty, sameBytes } from '../../../edits/user-file.ts';
import { cliCommand } from '../../../install/installation.ts';
import { hookScript } from './hook-script.ts';
import { CONNECTION, configurationOf, connectionIn } from './configuration.ts';
import { baseUrlAt } from './entries.ts';
import { BASE_URL } from './levels.ts';
import { codexFiles } from './locations.ts';

export function editSettings<T>(home: string, work: (write: Write) => T | Promise<T>): Promise<T> {
  return editConfiguration(configurationOf(home), async (write) => {
    try {
      return await work((from, to) => {
        // Also before the write, so that a kill cannot leave a hook with no script.
        if (to.path === codexFiles(home).config) writeOwnFiles(home, to);
        write(from, to);
      });
    } finally {
      updateOwnFiles(home);
    }
  });
}

function updateOwnFiles(home: string): void {
  const { config, folder, script, backup, watchers } = codexFiles(home);
  if (!connectionIn(readLayers(configurationOf(home)))) {
    if (!fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return;
    for (const file of [script, backup]) setContent(file, undefined);
    fs.rmSync(watchers, { recursive: true, force: true, maxRetries: 3 });
    return removeIfEmpty(folder);
  }
  try {
    writeOwnFiles(home, readLayered(configurationOf(home), config));
  } catch (error) {
    // Settings that are not valid just now keep the files that they had.
    if (!(error instanceof UserError)) throw error;
  }
}

/** Does nothing for a file that holds no connection. */
function writeOwnFiles(home: string, config: LayeredFile): void {
  const connection = connectionIn(config.layers);
  if (!connection) return;
  const { dataDir, port } = connection;
  const original = withoutLayer(config, CONNECTION);
  const own = valueNamed(decodeToml(original), BASE_URL);
  const ownUrl = typeof own === 'string' ? own : undefined;
  const script = hookScript({ home, dataDir, baseUrl: baseUrlAt(port), ownUrl, command: cliCommand() });
  setContent(codexFiles(home).backup, original.bytes);
  setContent(codexFiles(home).script, Buffer.from(script));
}

function setContent(file: string, bytes: Buffer | undefined): void {
  removeDrafts(file);
  if (!bytes) fs.rmSync(file, { force: true });
  else if (!sameBytes(readBytes(file), bytes)) replaceFile(file, bytes);
}
