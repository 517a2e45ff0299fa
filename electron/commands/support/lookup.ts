// From what the user typed to what the ledger calls it.
import { existsSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { InvalidArgumentError } from 'commander';
import { readOnce } from '../../store/reader.ts';
import { UserError } from '../../base/user-error.ts';
import { matchSessionIds } from '../../store/sessions.ts';
import { plainText } from './table.ts';

/** A session's whole id, from the id or its start. */
export async function findSessionId(dataDir: string, typed: string): Promise<string> {
  // An unset shell variable is the start of every id.
  const ids = typed === '' ? [] : await readOnce(dataDir, (db) => matchSessionIds(db, typed));
  const [id] = ids;
  if (id === undefined) {
    throw new UserError(
      `No session in ${dataDir} has the id "${plainText(typed, 80)}". \`plateau sessions\` lists them.`,
    );
  }
  if (ids.length === 1) return id;
  const examples = plainText(ids.slice(0, 3).join(', '));
  throw new UserError(`${ids.length} sessions have an id that starts so, such as ${examples}. Give more of the id.`);
}

/** A parser for an option's value. Claude Code names its folder with links resolved, as `/private/tmp` on a Mac. */
export function projectFolder(typed: string): string {
  if (typed === '') throw new InvalidArgumentError('Name a folder.');
  return realPath(typed);
}

export function realPath(path: string): string {
  return existsSync(path) ? realpathSync.native(path) : resolve(path);
}
