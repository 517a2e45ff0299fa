// Reads the records that 0.1.0 and 0.2.0 wrote, one for the connection and one for advice, as layers.
import fs from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { readStored } from '../../../base/files.ts';
import { editSchema, type Entry } from '../../../edits/format.ts';
import { jsonFormat } from '../../../edits/json/format.ts';
import { decodeBytes, digestOf, encodeBytes, type Layer, type LayeredFile, withLayer } from '../../../edits/layers.ts';
import { type Configuration, type EditedFile, unreadableRecord } from '../../../edits/record.ts';
import { readBytes } from '../../../edits/user-file.ts';
import { dataPaths } from '../../../install/data-folder.ts';
import { connectionFiles, MOD_FOLDERS, settingsFileOf, userSettingsFile } from '../locations.ts';
import { adviceLayer, CONNECTION, type Connection, pieceSchema, proxySchema } from './notes.ts';

const connectionRecord = proxySchema.extend({
  version: z.literal(1),
  /** Absent for the proxy. */
  via: z.literal('mod').optional(),
  dataDir: z.string(),
  connectedAt: z.number().nullable(),
  edit: editSchema,
});

const advisedFile = z.object({
  project: z.string().nullable(),
  pieces: z.array(pieceSchema.omit({ project: true }).extend({ entries: editSchema.shape.entries })),
  /** The file with no advice, in base64. */
  original: z.string().nullable(),
  madeFolder: z.boolean(),
});
const adviceRecord = z.object({ version: z.literal(1), files: z.array(advisedFile) });

export function releasedRecords(configDir: string): Configuration['released'] {
  const connectionFile = path.join(connectionFiles(configDir).folder, 'connection.json');
  const adviceFile = path.join(configDir, 'plateau-advice.json');
  return {
    files: [connectionFile, adviceFile],
    read() {
      const advice = readStored(adviceFile, adviceRecord);
      if (!advice && fs.existsSync(adviceFile)) throw unreadableRecord(adviceFile);
      const advised = (advice?.files ?? []).map((file) => adviceLayers(configDir, file));
      const connection = readStored(connectionFile, connectionRecord);
      if (!connection) return advised;
      const settings = userSettingsFile(configDir);
      const own = advised.find((file) => file.path === settings);
      const layers = inOrder(settings, connectionLayer(configDir, connection), own?.layers ?? []);
      return [{ path: settings, layers, madeFolder: false }, ...advised.filter((file) => file !== own)];
    },
  };
}

/** Laying the pieces on the original again gives the bytes that the release wrote. */
function adviceLayers(configDir: string, advised: z.infer<typeof advisedFile>): EditedFile {
  const { project, pieces, original, madeFolder } = advised;
  const settings = settingsFileOf(configDir, project);
  let file: LayeredFile = { path: settings, format: jsonFormat, bytes: decodeBytes(original), layers: [] };
  for (const { entries, ...piece } of pieces) {
    file = withLayer(file, { id: adviceLayer(piece.id), note: { ...piece, project } }, entries);
  }
  return { path: settings, layers: [...file.layers], madeFolder };
}

function connectionLayer(configDir: string, record: z.infer<typeof connectionRecord>): Layer {
  const { via, dataDir, port, gateway, wasDirect, overridden, connectedAt, edit } = record;
  const files = connectionFiles(configDir);
  const [backup, written] = [readBytes(files.backup), readBytes(files.written)];
  // No backup means that there was no file, unless someone deleted the backup.
  const isKnown = written && (backup || digestOf(written) === digestOf(onNoFile(files.written, edit.entries)));
  const mod = via === 'mod';
  const note: Connection = {
    dataDir,
    proxy: mod ? null : { port, gateway, wasDirect, overridden },
    mod,
    statusLine: mod || edit.entries.some((entry) => entry.path[0] === 'statusLine'),
    connectedAt,
    settingsBefore: isKnown ? digestOf(backup) : null,
  };
  const member = { text: dataPaths(dataDir).mod, separator: path.delimiter };
  const entries = edit.entries.map((entry) => (entry.path[1] === MOD_FOLDERS ? { ...entry, member } : entry));
  const after = isKnown ? digestOf(written) : null;
  return { id: CONNECTION, note, edit: { ...edit, entries }, before: encodeBytes(backup), after };
}

function onNoFile(file: string, entries: readonly Entry[]): Buffer | undefined {
  return jsonFormat.add({ path: file, bytes: undefined }, entries).bytes;
}

/** Advice went beneath the connection, except in a file that had been edited since connecting. */
function inOrder(settings: string, connection: Layer, advice: readonly Layer[]): Layer[] {
  const beforeAdvice = { path: settings, bytes: decodeBytes(advice[0]?.before ?? null) };
  const isOnTop =
    jsonFormat.find(beforeAdvice, connection.edit.entries).length > 0 &&
    digestOf(readBytes(settings)) !== connection.after;
  return isOnTop ? [connection, ...advice] : [...advice, connection];
}

/** Those releases let every project's agent into Plateau's saved files. No connection has a permission any more. */
export function isRetired(entry: Entry): boolean {
  return entry.path[0] === 'permissions';
}

/** The permissions as those releases wrote them. A rule's path is a gitignore pattern. */
export function retiredEntries(dataDir: string): Entry[] {
  const { saved } = dataPaths(path.resolve(dataDir));
  const pattern = saved.replace(/[\\*[\]]/g, '\\$&').replace(/[\\()]/g, '\\$&');
  return [
    { kind: 'item', path: ['permissions', 'allow'], value: `Read(/${pattern}/**)` },
    { kind: 'item', path: ['permissions', 'additionalDirectories'], value: saved },
  ];
}
