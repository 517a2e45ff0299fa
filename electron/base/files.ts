import fs from 'node:fs';
import path from 'node:path';
import type { z } from 'zod';

export const OWNER_ONLY_FILE = 0o600;
export const OWNER_ONLY_FOLDER = 0o700;

/** Undefined if the file is missing, damaged or of another version. */
export function readStored<T>(file: string, schema: z.ZodType<T>): T | undefined {
  try {
    return schema.parse(JSON.parse(fs.readFileSync(file, 'utf8')));
  } catch {
    return undefined;
  }
}

export function writeStored(file: string, value: object): void {
  replaceFile(file, `${JSON.stringify(value, null, 2)}\n`);
}

/**
 * The file is never seen half-written. The `atomically` package will not do: once imported, it raises each stop signal
 * a second time, which a server takes as the order to cut its streams.
 */
export function replaceFile(
  file: string,
  content: string | Buffer,
  { mode = OWNER_ONLY_FILE, flush = true } = {},
): void {
  fs.mkdirSync(path.dirname(file), { recursive: true, mode: OWNER_ONLY_FOLDER });
  const draft = `${file}.${process.pid}.tmp`;
  try {
    fs.writeFileSync(draft, content, { mode, flush });
    // The mode given at creation is narrowed by the umask.
    fs.chmodSync(draft, mode);
    fs.renameSync(draft, file);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

/** None where there is no such folder, or where a file has its name. */
export function namesIn(folder: string): string[] {
  return fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? fs.readdirSync(folder) : [];
}

export function isWithin(folder: string, file: string): boolean {
  return `${file}/`.startsWith(folder.endsWith('/') ? folder : `${folder}/`);
}

/** The path itself where nothing is there. */
export function realPathOf(file: string): string {
  return fs.existsSync(file) ? fs.realpathSync(file) : file;
}
