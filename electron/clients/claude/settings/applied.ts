// Puts advice into a settings file and takes it out again. The way back is on disk before the file changes.
import { hash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { ADVICE_IDS, type AdviceChange, type AdviceId } from '../../../../shared/api/advice.ts';
import { namesIn, readStored, writeStored } from '../../../base/files.ts';
import { codeOf, messageOf, UserError } from '../../../base/user-error.ts';
import { claudeConfigDir, type Environment, userSettingsFile } from '../locations.ts';
import { levelText, settingsLevels } from './levels.ts';
import { addEntries, type Entry, editSchema, hasEntry, removeEntries } from './entries.ts';
import { decodeSettings, readSettingsFile, type SettingsFile, variablesIn, withPlace } from './file.ts';
import { nodeAt, valueOf } from './json-text.ts';
import type { Chosen } from './levers.ts';
import { openBeneathConnection } from './beneath.ts';

const pieceSchema = z.object({
  id: z.enum(ADVICE_IDS),
  title: z.string(),
  at: z.number(),
  entries: editSchema.shape.entries,
  /** The figure that it should move, as it stood. */
  before: z.string().nullable(),
});
export type AppliedPiece = z.infer<typeof pieceSchema>;

const editedSchema = z.object({
  project: z.string().nullable(),
  pieces: z.array(pieceSchema),
  /** Of all the pieces together. */
  edit: editSchema,
  /** The file with no advice, in base64. Null where there was none. */
  original: z.string().nullable(),
  /** A hash of the file as it was left, which tells whether it has been edited since. */
  written: z.string(),
  madeFolder: z.boolean(),
});
type Edited = z.infer<typeof editedSchema>;
const recordSchema = z.object({ version: z.literal(1), files: z.array(editedSchema) });

/** The user's own settings, or with a project that project's personal ones, which are not checked in. */
export interface Scope {
  configDir: string;
  project: string | null;
}

export function settingsPathOf({ configDir, project }: Scope): string {
  return project === null ? userSettingsFile(configDir) : path.join(project, '.claude', 'settings.local.json');
}

/** Beside the settings, since the backup may hold a key, and apart from the connection's files, which it outlasts. */
function recordPath(configDir: string): string {
  return path.join(configDir, 'plateau-advice.json');
}

function readEdited(configDir: string): Edited[] {
  const file = recordPath(configDir);
  if (!fs.existsSync(file)) return [];
  const record = readStored(file, recordSchema);
  if (record) return record.files;
  throw new UserError(
    `${file} cannot be read, so Plateau does not know which advice it applied. Restore or delete it.`,
  );
}

function writeEdited(configDir: string, files: readonly Edited[]): void {
  if (files.length > 0) writeStored(recordPath(configDir), { version: 1, files });
  else fs.rmSync(recordPath(configDir), { force: true });
}

export function readApplied(configDir: string): (AppliedPiece & Scope)[] {
  return readEdited(configDir).flatMap(({ project, pieces }) =>
    pieces.map((each) => ({ ...each, configDir, project })),
  );
}

/** The texts of the settings that a client reads in the scope, strongest first. It passes over one that it cannot read. */
function levelsOf(env: Environment, project: string | null): { file: string; text: string }[] {
  const levels = settingsLevels({ env, cwd: project ?? claudeConfigDir(env) }).filter(({ name }) => name !== 'global');
  return levels.flatMap((level) => {
    try {
      return [{ file: level.file, text: levelText(level) }];
    } catch {
      return [];
    }
  });
}

export function readChosen(env: Environment, project: string | null): Chosen & { holds(entry: Entry): boolean } {
  const texts = levelsOf(env, project).map(({ text }) => text);
  const variables: Environment = Object.assign({}, env, ...texts.toReversed().map(variablesIn));
  const model = texts.map((text) => valueOf(nodeAt(text, ['model']))).find((value) => typeof value === 'string');
  const inForce = (entry: Entry): string[] =>
    entry.kind === 'item' ? texts : texts.filter((text) => nodeAt(text, entry.path)).slice(0, 1);
  return {
    variables,
    model: variables.ANTHROPIC_MODEL || model,
    holds: (entry) => inForce(entry).some((text) => hasEntry(text, entry)),
  };
}

/** What applying would change. `projects` are looked at for settings that outrank it. */
export function previewEntries(
  env: Environment,
  project: string | null,
  entries: readonly Entry[],
  projects: readonly string[],
): AdviceChange {
  const settingsPath = settingsPathOf({ configDir: claudeConfigDir(env), project });
  const { text } = readSettingsFile(settingsPath);
  const { edit } = withPlace(settingsPath, () => addEntries(text, entries));
  const stronger = (project === null ? [null, ...projects] : [project]).flatMap((each) => {
    const levels = levelsOf(env, each);
    const own = levels.findIndex(({ file }) => file === settingsPath);
    return levels.slice(0, Math.max(0, own));
  });
  const caveats = stronger.flatMap(({ file, text: theirs }) =>
    entries
      .filter((entry) => entry.kind === 'value' && nodeAt(theirs, entry.path) && !hasEntry(theirs, entry))
      .map((entry) => `${file} also sets ${entry.path.join('.')}, and wins where it applies.`),
  );
  return {
    settingsPath,
    entries: edit.entries.map(({ path: keys, value, replaced }) => ({
      key: keys.join('.'),
      value: JSON.stringify(value),
      replaces: replaced ?? null,
    })),
    caveats: [...new Set(caveats)],
  };
}

/** Applied again, a piece keeps the entries that it had at other places. */
export function applyPiece(scope: Scope, piece: AppliedPiece): void {
  if (scope.project !== null && !fs.statSync(scope.project, { throwIfNoEntry: false })?.isDirectory()) {
    throw new UserError(`There is no folder ${scope.project}, so nothing was changed.`);
  }
  const isReplaced = ({ kind, path: keys, value }: Entry): boolean =>
    piece.entries.some((each) => String(each.path) === String(keys) && (kind === 'value' || each.value === value));
  rewrite(scope, (pieces) => {
    const earlier = pieces.find(({ id }) => id === piece.id)?.entries.filter((entry) => !isReplaced(entry)) ?? [];
    return [...pieces.filter(({ id }) => id !== piece.id), { ...piece, entries: [...earlier, ...piece.entries] }];
  });
}

export function undoPiece(scope: Scope, id: AdviceId): void {
  const applied = readApplied(scope.configDir).filter((piece) => piece.id === id);
  if (applied.some(({ project }) => project === scope.project)) {
    return rewrite(scope, (pieces) => pieces.filter((piece) => piece.id !== id));
  }
  const places = applied.map(({ project }) => project ?? 'your own settings').join(', ');
  const elsewhere = places && ` It is applied in: ${places}.`;
  throw new UserError(`${id} is not applied in ${settingsPathOf(scope)}, so nothing was changed.${elsewhere}`);
}

/** Answers with the files that it restored. */
export function undoAllAdvice(configDir: string): string[] {
  return readEdited(configDir).map(({ project }) => {
    rewrite({ configDir, project }, () => []);
    return settingsPathOf({ configDir, project });
  });
}

const digest = (bytes: Buffer | undefined): string => (bytes ? hash('sha256', bytes) : '');

/** Takes all advice out of the file and puts the wanted pieces back, so that any order of undoing ends where it began. */
function rewrite(scope: Scope, change: (pieces: AppliedPiece[]) => AppliedPiece[]): void {
  const { configDir, project } = scope;
  const file = settingsPathOf(scope);
  const all = readEdited(configDir);
  const edited = all.find((each) => each.project === project);
  const { settings, write } = openBeneathConnection(configDir, file);
  const original = withoutAdvice(settings, edited);
  // An entry that the user has changed or removed since is theirs.
  const standing = (edited?.pieces ?? []).map((piece) => ({
    ...piece,
    entries: piece.entries.filter((entry) => hasEntry(settings.text, entry)),
  }));
  const pieces = change(standing);
  const entries = pieces.flatMap((piece) => piece.entries);
  const { text, edit } = withPlace(file, () => addEntries(original.text, entries));
  const bytes = edit.entries.length > 0 ? original.encode(text) : original.bytes;
  const folder = path.dirname(file);
  const madeFolder = edited?.madeFolder ?? (project !== null && !fs.existsSync(folder));
  const now = { project, pieces, edit, original: original.bytes?.toString('base64') ?? null, written: digest(bytes) };
  const others = all.filter((each) => each !== edited);

  explainingFaults(file, () => {
    if (pieces.length > 0) writeEdited(configDir, [...others, { ...now, madeFolder }]);
    try {
      write(bytes);
    } catch (error) {
      writeEdited(configDir, all);
      throw error;
    }
    if (pieces.length > 0) return;
    writeEdited(configDir, others);
    if (madeFolder && fs.existsSync(folder) && namesIn(folder).length === 0) fs.rmdirSync(folder);
  });
}

function withoutAdvice(settings: SettingsFile, edited: Edited | undefined): SettingsFile {
  if (!edited || !settings.bytes) return settings;
  if (digest(settings.bytes) !== edited.written)
    return decodeSettings(settings.path, settings.encode(removeEntries(settings.text, edited.edit)));
  return decodeSettings(settings.path, edited.original === null ? undefined : Buffer.from(edited.original, 'base64'));
}

function explainingFaults(file: string, work: () => void): void {
  try {
    work();
  } catch (error) {
    const cause = error instanceof UserError ? error.cause : error;
    if (!codeOf(cause)) throw error;
    throw new UserError(`Cannot change ${file} (${messageOf(cause)}). It is as it was. Correct that, then try again.`);
  }
}
