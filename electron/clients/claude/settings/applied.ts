// Puts advice into a settings file and takes it out again.
import fs from 'node:fs';
import type { AdviceId } from '../../../../shared/api/advice.ts';
import { UserError } from '../../../base/user-error.ts';
import { type Change, previewChange, withChange } from '../../../edits/change.ts';
import type { Write } from '../../../edits/editor.ts';
import { noteFolder } from '../../../edits/folders.ts';
import type { Entry } from '../../../edits/format.ts';
import { withoutLayer } from '../../../edits/layers.ts';
import { readLayered, readLayers } from '../../../edits/record.ts';
import { settingsFileOf } from '../locations.ts';
import { CLIENT, configurationOf } from './configuration.ts';
import { editSettings, type Folders } from './edit.ts';
import { adviceLayer, type Piece, pieceSchema } from './notes.ts';

export interface AppliedPiece extends Piece {
  settingsPath: string;
  entries: Entry[];
}

/** The change that would put the entries into the user's settings, or with a project into its personal ones. */
export function previewAdvice(configDir: string, project: string | null, entries: readonly Entry[]): Change {
  return previewChange(readLayered(configurationOf(configDir), settingsFileOf(configDir, project)), entries);
}

/** Writes exactly what was previewed, or refuses. `check` runs under the lock, and refuses by throwing. */
export async function applyAdvice(folders: Folders, piece: Piece, change: Change, check?: () => void): Promise<void> {
  if (piece.project !== null && !fs.statSync(piece.project, { throwIfNoEntry: false })?.isDirectory()) {
    throw new UserError(`There is no folder ${piece.project}, so nothing was changed.`);
  }
  await editSettings(folders.configDir, (write) => {
    const file = readLayered(configurationOf(folders.configDir), change.path);
    const changed = withChange(file, { id: adviceLayer(piece.id), note: piece }, change);
    if (changed === file) return;
    check?.();
    noteFolder(folders.dataDir, CLIENT, folders.configDir);
    write(file, changed);
  });
}

/** False where it was not applied. */
export function undoAdvice(configDir: string, id: AdviceId, project: string | null): Promise<boolean> {
  return editSettings(configDir, (write) => {
    const file = readLayered(configurationOf(configDir), settingsFileOf(configDir, project));
    const undone = withoutLayer(file, adviceLayer(id));
    write(file, undone);
    return undone.layers.length < file.layers.length;
  });
}

/** Gives the files that it restored. */
export function undoAllAdvice(configDir: string, write: Write): string[] {
  return [...Map.groupBy(readApplied(configDir), ({ settingsPath }) => settingsPath)].map(([settingsPath, pieces]) => {
    const file = readLayered(configurationOf(configDir), settingsPath);
    write(file, pieces.map(({ id }) => adviceLayer(id)).reduceRight(withoutLayer, file));
    return settingsPath;
  });
}

/** A piece that was applied more than once has its newest note, and at each place its newest entry. */
export function readApplied(configDir: string): AppliedPiece[] {
  const applied = new Map<string, AppliedPiece>();
  for (const { id, path, note, edit } of readLayers(configurationOf(configDir))) {
    const piece = pieceSchema.safeParse(note).data;
    if (!piece) continue;
    const isReplaced = ({ kind, path: keys }: Entry): boolean =>
      kind === 'value' && edit.entries.some((entry) => String(entry.path) === String(keys));
    const earlier = applied.get(id + path)?.entries.filter((entry) => !isReplaced(entry)) ?? [];
    applied.set(id + path, { ...piece, settingsPath: path, entries: [...earlier, ...edit.entries] });
  }
  return [...applied.values()];
}
