import fs from 'node:fs';
import path from 'node:path';

/** Undefined where the folder is missing, or the system has no watches left. */
export function watchFolder(folder: string, onChange: (file: string) => void): fs.FSWatcher | undefined {
  try {
    const watcher = fs.watch(folder, { persistent: false }, (_event, name) => onChange(path.join(folder, name ?? '')));
    return watcher.on('error', () => watcher.close());
  } catch {
    return undefined;
  }
}
