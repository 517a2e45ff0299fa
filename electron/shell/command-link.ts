// Puts the app's `plateau` command on the PATH, as a symbolic link.
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { cliCommand } from '../install/installation.ts';
import { messageOf, UserError } from '../base/user-error.ts';

export interface CommandLink {
  link: string;
  command: string;
}

/** `stale` points into a copy of the app that has moved or gone. `foreign` is anything else, such as npm's. */
export type CommandLinkState = 'absent' | 'ours' | 'stale' | 'foreign';

/** Runs a program as an administrator, and tells whether the user allowed it. */
export type RunAsAdministrator = (argv: Argv) => Promise<boolean>;
type Argv = [string, ...string[]];

const run = promisify(execFile);

export function appCommandLink(): CommandLink {
  return { link: path.join(process.env.PLATEAU_BIN_DIR || '/usr/local/bin', 'plateau'), command: cliCommand()[0] };
}

export function commandLinkState({ link, command }: CommandLink): CommandLinkState {
  const stats = fs.lstatSync(link, { throwIfNoEntry: false });
  if (!stats) return 'absent';
  const target = stats.isSymbolicLink() ? fs.readlinkSync(link) : '';
  if (target === command) return 'ours';
  return target.endsWith('.app/Contents/Resources/bin/plateau') ? 'stale' : 'foreign';
}

/** Tells whether the link was made: the user may cancel the password prompt. */
export async function linkCommand(
  { link, command }: CommandLink,
  asAdministrator = askAdministrator,
): Promise<boolean> {
  if (commandLinkState({ link, command }) === 'foreign') {
    throw new UserError(`${link} is there already, and is not the app’s. Remove it first, if you no longer need it.`);
  }
  const script = 'mkdir -p "${2%/*}" && ln -sfn "$1" "$2"';
  return runAsNeeded(['/bin/sh', '-c', script, 'sh', command, link], asAdministrator);
}

export async function unlinkCommand({ link, command }: CommandLink, asAdministrator = askAdministrator): Promise<void> {
  const state = commandLinkState({ link, command });
  if (state === 'ours' || state === 'stale') await runAsNeeded(['/bin/rm', link], asAdministrator);
}

/** The folder belongs to root on most Macs, and to the user where Homebrew lives in it. */
async function runAsNeeded(argv: Argv, asAdministrator: RunAsAdministrator): Promise<boolean> {
  try {
    await run(argv[0], argv.slice(1));
    return true;
  } catch {
    return asAdministrator(argv);
  }
}

async function askAdministrator(argv: Argv): Promise<boolean> {
  const lines = [
    'on run argv',
    'set shellLine to ""',
    'repeat with anArgument in argv',
    'set shellLine to shellLine & quoted form of (anArgument as text) & " "',
    'end repeat',
    'do shell script shellLine with administrator privileges',
    'end run',
  ];
  try {
    await run('/usr/bin/osascript', [...lines.flatMap((line) => ['-e', line]), ...argv]);
    return true;
  } catch (error) {
    // AppleScript's number for Cancel.
    if (messageOf(error).includes('(-128)')) return false;
    throw error;
  }
}
