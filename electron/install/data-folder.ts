import { mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { messageOf, UserError } from '../base/user-error.ts';
import { OWNER_ONLY_FOLDER } from '../base/files.ts';

export interface DataPaths {
  database: string;
  /** Outputs that the agent may read again, in one folder a session. */
  saved: string;
  /** Where the last service listened, and its token. */
  serviceFile: string;
  /** A page that sends a browser on to the UI, with the token. */
  linkPage: string;
  /** A copy of the upstream setting, which must outlive a lost database. */
  upstreamFile: string;
  /** What a service must know to serve a connected Claude Code, and a connected Codex. */
  routeFile: string;
  codexRouteFile: string;
  /** The ChatGPT workspaces that are known to have no data residency. */
  clearedWorkspaces: string;
  /** Locked while a connection changes the route or the mod. */
  connectLock: string;
  /** A note of each client's configuration folder whose settings Plateau has edited. */
  configurations: string;
  /** Locked for as long as a service runs on this folder. */
  lock: string;
  /** What a service with no terminal has to say. */
  log: string;
  /** The app's browser profile. Chromium fills it, so its name must be none that a user would give a folder. */
  profile: string;
  /** The copy of the mod that Claude Code loads. */
  mod: string;
  /** Exists while a cap is set, which tells the mod that a stopped service is worth waiting for. */
  capsMarker: string;
}

export function resolveDataDir(chosen?: string, env: NodeJS.ProcessEnv = process.env): string {
  return resolve(chosen || env.PLATEAU_DATA_DIR || join(env.HOME || homedir(), '.plateau'));
}

export function dataPaths(dataDir: string): DataPaths {
  return {
    database: join(dataDir, 'plateau.db'),
    saved: join(dataDir, 'saved'),
    serviceFile: join(dataDir, 'service.json'),
    linkPage: join(dataDir, 'plateau-link.html'),
    upstreamFile: join(dataDir, 'upstream.json'),
    routeFile: join(dataDir, 'route.json'),
    codexRouteFile: join(dataDir, 'plateau-route-codex.json'),
    clearedWorkspaces: join(dataDir, 'plateau-workspaces.json'),
    connectLock: join(dataDir, 'plateau-connect.lock'),
    configurations: join(dataDir, 'plateau-configurations'),
    lock: join(dataDir, 'service.lock'),
    log: join(dataDir, 'service.log'),
    profile: join(dataDir, 'plateau-profile'),
    mod: join(dataDir, 'plateau-mod'),
    capsMarker: join(dataDir, 'plateau-caps'),
  };
}

/** SQLite's side files, a database that was set aside, and the draft of a small file. */
const OWN_SUFFIX = /^(\.damaged-[\dT-]+)?(-wal|-shm|-journal)?$|^\.\d+\.tmp$/;

/** Whether Plateau gives this path to a file of its own. A name that only starts like one, as a backup's, is the user's. */
export function isOwnPath(dataDir: string, path: string): boolean {
  const stems: string[] = Object.values(dataPaths(dataDir));
  return stems.some((stem) => path.startsWith(stem) && OWN_SUFFIX.test(path.slice(stem.length)));
}

export function createDataDir(dataDir: string): void {
  try {
    mkdirSync(dataDir, { recursive: true, mode: OWNER_ONLY_FOLDER });
  } catch (error) {
    throw new UserError(
      `Cannot create the data folder ${dataDir} (${messageOf(error)}). Choose a folder that you can write to with --data-dir.`,
      { cause: error },
    );
  }
}
