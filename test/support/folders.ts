import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

const throwaways: string[] = [];
process.once('exit', removeThrowawayFolders);

export function writeFiles(folder: string, files: Record<string, string | Uint8Array>): void {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}

/** A new folder that holds `files`. It is removed when the test file or the script ends, after all that uses it. */
export function throwawayFolder(files: Record<string, string | Uint8Array> = {}): string {
  // On macOS the temporary folder is behind a symlink, and programs report its real path.
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'plateau-')));
  throwaways.push(folder);
  writeFiles(folder, files);
  return folder;
}

export function removeThrowawayFolders(): void {
  for (const folder of throwaways.splice(0)) rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}

/** Each `secret-of-NAME.` and `folder-of-NAME.` in any byte of the folder: free pages and the log included. */
export function marksOnDisk(dataDir: string): string[] {
  const marks = readdirSync(dataDir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .flatMap(
      (entry) =>
        readFileSync(join(entry.parentPath, entry.name), 'latin1').match(/(secret|folder)-of-[a-z\d-]+\./g) ?? [],
    );
  return [...new Set(marks)].map((mark) => mark.slice(0, -1)).sort();
}
