import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createDataDir, resolveDataDir } from '../../install/data-folder.ts';
import { OWNER_ONLY_FILE } from '../../base/files.ts';
import { UserError } from '../../base/user-error.ts';

const LABEL_FILE = 'DEMO.txt';

export interface DemoFolder {
  path: string;
  /** Removes a temporary folder. One that the user named stays. */
  release(): void;
}

/** Sample figures must never mix with real ones, so a named folder has to be new, empty or an earlier demo's. */
export function claimDemoFolder(named: string | undefined): DemoFolder {
  if (named === undefined) {
    const path = mkdtempSync(join(tmpdir(), 'plateau-demo-'));
    return { path, release: () => rmSync(path, { recursive: true, force: true }) };
  }
  createDataDir(named);
  const held = readdirSync(named);
  if (
    named === resolveDataDir(undefined, { HOME: process.env.HOME }) ||
    (held.length > 0 && !held.includes(LABEL_FILE))
  ) {
    throw new UserError(`${named} is not the demo's to fill. Name a new or empty folder, or leave out --data-dir.`);
  }
  writeFileSync(join(named, LABEL_FILE), 'Sample data from `plateau demo`. It is safe to delete.\n', {
    mode: OWNER_ONLY_FILE,
  });
  return { path: named, release() {} };
}
