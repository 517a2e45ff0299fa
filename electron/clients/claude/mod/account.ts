// Whose plan a session runs on. The client does not tell a mod, but notes its account beside its transcripts.
import { statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { LRUCache } from 'lru-cache';
import { isRecord } from '../../../core/history/wire.ts';
import { readLevel } from '../settings/levels.ts';

const STATE_FILE = '.claude.json';
const MOST_FILES = 16;

/** The file grows large, so it is parsed again only when it has changed. */
const noted = new LRUCache<string, { changedAt: number; account: string | undefined }>({ max: MOST_FILES });

/** The id that the client's requests name, so that the mod and the proxy agree. With none noted, its configuration folder. */
export function accountOfSession(transcriptPath: string): string | undefined {
  const folder = /^(.+)\/projects\/[^/]+\/[^/]+$/.exec(transcriptPath)?.[1];
  if (!folder) return undefined;
  // The usual folder has its state file beside it, and one that `CLAUDE_CONFIG_DIR` names has it inside.
  const places = basename(folder) === '.claude' ? [folder, dirname(folder)] : [folder];
  const [newest] = places
    .map((place) => join(place, STATE_FILE))
    .map((file) => ({ file, changedAt: changeTimeOf(file) }))
    .sort((a, b) => b.changedAt - a.changedAt);
  return (newest && accountIn(newest.file, newest.changedAt)) ?? folder;
}

function changeTimeOf(file: string): number {
  try {
    return statSync(file).mtimeMs;
  } catch {
    return 0;
  }
}

function accountIn(file: string, changedAt: number): string | undefined {
  const known = noted.get(file);
  if (known?.changedAt === changedAt) return known.account;
  const { oauthAccount } = readLevel({ name: 'global', file });
  const account =
    isRecord(oauthAccount) && typeof oauthAccount.accountUuid === 'string' ? oauthAccount.accountUuid : undefined;
  noted.set(file, { changedAt, account });
  return account;
}
