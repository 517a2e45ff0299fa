// The ChatGPT workspaces that Codex has said have no data residency. Only a digest of each id is kept.
import { hash } from 'node:crypto';
import { z } from 'zod';
import { readStored, writeStored } from '../../../base/files.ts';
import { dataPaths } from '../../../install/data-folder.ts';

const clearedSchema = z.object({ version: z.literal(1), digests: z.array(z.string()) });

function digestsIn(dataDir: string): string[] {
  return readStored(dataPaths(dataDir).clearedWorkspaces, clearedSchema)?.digests ?? [];
}

export function isCleared(dataDir: string, account: string): boolean {
  return digestsIn(dataDir).includes(hash('sha256', account));
}

export function setCleared(dataDir: string, account: string, cleared: boolean): void {
  if (isCleared(dataDir, account) === cleared) return;
  const digest = hash('sha256', account);
  const others = digestsIn(dataDir).filter((each) => each !== digest);
  writeStored(dataPaths(dataDir).clearedWorkspaces, { version: 1, digests: cleared ? [...others, digest] : others });
}
