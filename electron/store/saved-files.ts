// The files that hold what checkpoints leave out. They go beside the session's transcript, where the client lets that
// project's agents read them and nobody write them. A session with no transcript has a folder in `saved/`.
import { hash } from 'node:crypto';
import fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { z } from 'zod';
import { namesIn, OWNER_ONLY_FILE, OWNER_ONLY_FOLDER, readStored, replaceFile } from '../base/files.ts';
import type { ConversationMemory } from '../core/engine/memory.ts';
import { dataPaths } from '../install/data-folder.ts';
import type { Store } from './store.ts';

const OWN_FOLDER = 'plateau';

/** A small file in `saved/` that says where a session's files are. It is not in the database, so that it outlives one. */
const placeSchema = z.object({
  version: z.literal(1),
  sessionId: z.string(),
  folder: z.string(),
  transcript: z.string(),
  /** The client's own history names these files, and nothing can make them again. */
  isNeeded: z.boolean(),
});
type Place = z.infer<typeof placeSchema>;

/** Short, as a path is billed on every call, and hashed, as the client chooses the id. */
const shortHash = (text: string): string => hash('sha256', text).slice(0, 8);

export function folderInDataDir(dataDir: string, sessionId: string): string {
  return `${join(dataPaths(dataDir).saved, shortHash(sessionId))}/`;
}

function folderBeside(transcript: string): string {
  return `${join(transcript.replace(/\.jsonl$/, ''), OWN_FOLDER)}/`;
}

function placeFile(dataDir: string, { sessionId, folder }: Pick<Place, 'sessionId' | 'folder'>): string {
  return join(dataPaths(dataDir).saved, `${shortHash(sessionId)}-${shortHash(folder)}.json`);
}

function writePlace(dataDir: string, place: Omit<Place, 'version'>): void {
  replaceFile(placeFile(dataDir, place), JSON.stringify({ version: 1, ...place }), { flush: false });
}

/** Only a folder that Plateau could have named counts, since these are deleted. */
function placesIn(dataDir: string): Place[] {
  const { saved } = dataPaths(dataDir);
  return namesIn(saved)
    .filter((name) => /^[0-9a-f]{8}-[0-9a-f]{8}\.json$/.test(name))
    .flatMap((name) => readStored(join(saved, name), placeSchema) ?? [])
    .filter(({ sessionId, folder, transcript }) =>
      [folderBeside(transcript), folderInDataDir(dataDir, sessionId)].includes(folder),
    );
}

/** `transcriptOf` gives the path of a session's transcript, where its agents can read the folder of the same name. */
export function createSavedFiles(
  store: Store,
  transcriptOf: (sessionId: string) => string | undefined,
): Pick<ConversationMemory, 'savedFolder' | 'save' | 'isSaved'> {
  const { dataDir } = store;
  return {
    savedFolder(sessionId) {
      const transcript = transcriptOf(sessionId);
      return transcript && fs.existsSync(transcript) ? folderBeside(transcript) : folderInDataDir(dataDir, sessionId);
    },
    isSaved: fs.existsSync,
    save(sessionId, folder, files) {
      const missing = files.filter(({ name }) => !fs.existsSync(folder + basename(name)));
      if (missing.length === 0 && fs.existsSync(folder)) return;
      // Inside a write, so that a full disk is told of once and in the store's words, whichever file meets it.
      store.write(() => {
        const place = { sessionId, folder, transcript: folder.replace(/\/[^/]+\/$/, '.jsonl'), isNeeded: false };
        const isKnown = folder === folderInDataDir(dataDir, sessionId) || fs.existsSync(placeFile(dataDir, place));
        if (!isKnown) writePlace(dataDir, place);
        fs.mkdirSync(folder, { recursive: true, mode: OWNER_ONLY_FOLDER });
        // Each gets its name only once it is whole. None is flushed, because a request is waiting.
        const unfinished = `${folder}${process.pid}.tmp`;
        for (const { name, text, encoding } of missing) {
          fs.writeFileSync(unfinished, text, { encoding, mode: OWNER_ONLY_FILE });
          fs.renameSync(unfinished, folder + basename(name));
        }
      });
    },
  };
}

/** Says that the client's own history now names the files in this folder. */
export function markNeeded(dataDir: string, sessionId: string, folder: string, transcript: string): void {
  writePlace(dataDir, { sessionId, folder, transcript, isNeeded: true });
}

/**
 * Copies the files of these names to this session's own folder, and gives that folder if it holds any of them. They are
 * taken only from sessions of the same project, since a tool's output could name any file.
 */
export function copySavedFiles(
  store: Store,
  sessionId: string,
  transcript: string,
  names: readonly string[],
): string | undefined {
  if (!transcript.endsWith('.jsonl')) return undefined;
  const folder = folderBeside(transcript);
  const wanted = new Set(names);
  const sources = placesIn(store.dataDir).filter((place) => dirname(place.transcript) === dirname(transcript));
  const found = sources.flatMap((place) =>
    namesIn(place.folder).flatMap((name) => (wanted.has(name) ? place.folder + name : [])),
  );
  if (found.length === 0) return undefined;
  store.write(() => {
    markNeeded(store.dataDir, sessionId, folder, transcript);
    fs.mkdirSync(folder, { recursive: true, mode: OWNER_ONLY_FOLDER });
    for (const path of found) {
      if (fs.existsSync(folder + basename(path))) continue;
      const unfinished = `${folder}${process.pid}.tmp`;
      fs.copyFileSync(path, unfinished, fs.constants.COPYFILE_FICLONE);
      fs.renameSync(unfinished, folder + basename(path));
    }
  });
  return folder;
}

/** The sessions that can still be resumed, and would then miss their files. */
export function sessionsNeedingFiles(dataDir: string): Set<string> {
  const needed = placesIn(dataDir).filter(({ isNeeded, transcript }) => isNeeded && fs.existsSync(transcript));
  return new Set(needed.map(({ sessionId }) => sessionId));
}

/** `--data-dir` may name a folder of the user's own, so only what `folderInDataDir` could have named counts. */
function foldersInDataDir(dataDir: string): string[] {
  const { saved } = dataPaths(dataDir);
  return namesIn(saved).flatMap((name) => (/^[0-9a-f]{8}$/.test(name) ? `${join(saved, name)}/` : []));
}

export function allSavedFolders(dataDir: string): string[] {
  return [...new Set([...foldersInDataDir(dataDir), ...placesIn(dataDir).map(({ folder }) => folder)])];
}

function remove(path: string): void {
  fs.rmSync(path.replace(/\/$/, ''), { recursive: true, force: true });
}

function removePlace(dataDir: string, place: Place): void {
  remove(place.folder);
  remove(placeFile(dataDir, place));
}

/** Of these sessions or of all, wherever they are. Nothing of the client's own is touched. */
export function deleteSavedFiles(dataDir: string, sessionIds?: readonly string[]): void {
  for (const place of placesIn(dataDir)) if (sessionIds?.includes(place.sessionId) ?? true) removePlace(dataDir, place);
  (sessionIds?.map((id) => folderInDataDir(dataDir, id)) ?? foldersInDataDir(dataDir)).forEach(remove);
}

/**
 * Files that a history needs last as long as its transcript. Any others go with their session's content: `inUse` are
 * the sessions that still have some. Those of a session that the database has lost go by their own age.
 */
export function expireSavedFiles(dataDir: string, inUse: readonly string[], olderThan: number): void {
  const isOld = (folder: string): boolean => (fs.statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? 0) < olderThan;
  const spared = new Set(inUse.map((sessionId) => folderInDataDir(dataDir, sessionId)));
  for (const place of placesIn(dataDir)) {
    const isWanted = place.isNeeded || inUse.includes(place.sessionId) || !isOld(place.folder);
    if (isWanted && fs.existsSync(place.transcript)) spared.add(place.folder);
    else if (spared.has(place.folder)) remove(placeFile(dataDir, place));
    else removePlace(dataDir, place);
  }
  foldersInDataDir(dataDir)
    .filter((folder) => !spared.has(folder) && isOld(folder))
    .forEach(remove);
}

/** Release 0.2 kept the mod's files in `saved/`, and noted in the database which transcript needs them. */
export function adoptNeededFiles(store: Store): void {
  const where = "FROM notes WHERE name = 'mod-transcript'";
  const notes = store.read((db) =>
    db.prepare<{ id: string; path: string }>(`SELECT session_id AS id, data AS path ${where}`).all(),
  );
  if (notes.length === 0) return;
  for (const { id, path } of notes) markNeeded(store.dataDir, id, folderInDataDir(store.dataDir, id), path);
  store.write((db) => db.prepare(`DELETE ${where}`).run());
}
