// Fetches the public sessions that recordings.tsv lists, with git, into one subfolder a repository.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export interface Listed {
  repository: string;
  commit: string;
  session: string;
}

/** Where the Entire CLI publishes the transcript behind each commit. */
const CHECKPOINT_REFS = ['+refs/heads/entire/checkpoints/*:refs/found/heads/*', '+refs/entire/*:refs/found/entire/*'];

export function readManifest(file = join(import.meta.dirname, 'recordings.tsv')): Listed[] {
  const [, ...rows] = readFileSync(file, 'utf8')
    .trim()
    .split(/\s*\n\s*/);
  return rows.map((row) => row.split('\t')).map(([repository, commit, session]) => ({ repository, commit, session }));
}

/** Gives the sessions that were not found. One that is in the folder already is not fetched again. */
export function fetchRecordings(manifest: Listed[], folder: string, host = 'https://github.com'): Listed[] {
  const fileOf = ({ repository, session }: Listed) => join(folder, repository.replace('/', '__'), `${session}.jsonl`);
  const missing = () => manifest.filter((listed) => !existsSync(fileOf(listed)));
  for (const [repository, wanted] of Map.groupBy(missing(), (listed) => listed.repository)) {
    console.error(`Fetching ${wanted.length} from ${repository}`);
    const clone = mkdtempSync(join(tmpdir(), 'plateau-recordings-'));
    const env = { ...process.env, GIT_TERMINAL_PROMPT: '0' };
    const git = (...args: string[]) =>
      execFileSync('git', args, { cwd: clone, env, encoding: 'utf8', maxBuffer: 2 ** 30, stdio: 'pipe' });
    const fetch = (...refs: string[]) => git('fetch', '--depth=1', '--', `${host}/${repository}`, ...refs);
    function keepFrom(trees: string[]) {
      const left = new Map(
        wanted.filter((listed) => !existsSync(fileOf(listed))).map((listed) => [listed.session, listed]),
      );
      for (const blob of transcriptsIn(git, trees)) {
        if (left.size === 0) return;
        const text = git('cat-file', 'blob', blob);
        // A fork starts with its parent's id, so the last one is a file's own.
        const listed = left.get([...text.matchAll(/"sessionId": ?"([^"]+)"/g)].at(-1)?.[1]);
        if (!listed || !/"isSidechain": ?false/.test(text)) continue;
        mkdirSync(join(fileOf(listed), '..'), { recursive: true });
        writeFileSync(fileOf(listed), text);
        left.delete(listed.session);
      }
    }
    try {
      git('init', '--bare');
      fetch(wanted[0].commit);
      keepFrom([wanted[0].commit]);
      if (wanted.every((listed) => existsSync(fileOf(listed)))) continue;
      fetch(...CHECKPOINT_REFS);
      keepFrom(git('for-each-ref', '--format=%(objectname)', 'refs/found').split('\n').filter(Boolean));
    } catch (error) {
      console.error(`${repository} could not be fetched: ${error.stderr || error.message}`);
    } finally {
      rmSync(clone, { recursive: true, force: true });
    }
  }
  return missing();
}

/** The largest first: a session is stored again, longer, at each of its checkpoints. */
function transcriptsIn(git: (...args: string[]) => string, trees: string[]): string[] {
  const rows = trees.flatMap((tree) => [
    ...git('ls-tree', '-r', '-l', '-z', tree).matchAll(/blob (\w+) +(\d+)\t[^\0]*\.jsonl\0/g),
  ]);
  return [...new Set(rows.sort((a, b) => Number(b[2]) - Number(a[2])).map(([, blob]) => blob))];
}
