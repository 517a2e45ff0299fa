import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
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
