import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { NETWORK_VARIABLES } from '../proxy/network.ts';

/** What the user sets in their shell for a client or for Plateau. No API key or login is among them. */
const ADOPTED = [
  'PATH',
  'PLATEAU_DATA_DIR',
  'PLATEAU_BIN_DIR',
  'CLAUDE_CONFIG_DIR',
  'CODEX_HOME',
  'CLAUDE_CODE_AUTO_COMPACT_WINDOW',
  'ANTHROPIC_BASE_URL',
  ...NETWORK_VARIABLES,
];
const MARK = 'plateau-environment';
const PATIENCE_MS = 5000;

/**
 * An app opened from the Finder has none of the shell's variables, so the user's login shell is asked for them.
 * One that was started from a terminal has them already, but for the one that a packaged app's binary deletes. A shell
 * that fails or hangs gives nothing.
 */
export async function loginEnvironment(
  env: NodeJS.ProcessEnv,
  { isPackaged = false, patienceMs = PATIENCE_MS } = {},
): Promise<NodeJS.ProcessEnv> {
  if ((env.TERM && !isPackaged) || !env.SHELL) return {};
  const wanted = env.TERM ? ['NODE_EXTRA_CA_CERTS'] : ADOPTED;
  const shell = spawn(env.SHELL, ['-ilc', `echo ${MARK}; /usr/bin/env -0`], {
    env,
    // An interactive shell would take over the terminal that the app was started from.
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore'],
    // An interactive shell ignores SIGTERM.
    timeout: patienceMs,
    killSignal: 'SIGKILL',
  });
  let output = '';
  shell.stdout.setEncoding('utf8').on('data', (text: string) => (output += text));
  // A program that a start-up file leaves running holds the pipe open, so its end is not waited for long.
  shell.on('exit', () => setTimeout(() => shell.stdout.destroy(), 100));
  await once(shell, 'close').catch(() => {});
  // Start-up files may print anything before the mark.
  const entries = output.split(`${MARK}\n`)[1]?.split('\0') ?? [];
  const pairs = entries.map((entry) => /^(\w+)=(.*)$/s.exec(entry)?.slice(1) ?? []);
  return Object.fromEntries(pairs.filter(([name = '']) => wanted.includes(name))) as NodeJS.ProcessEnv;
}
