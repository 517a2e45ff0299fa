// Node 20 cannot replace itself with another program, so the launcher stays as a parent. The two halves here make
// the pair act as one process: each signal arrives once, the exit status is the child's, and neither outlives the other.
import { spawn } from 'node:child_process';

/** @type {NodeJS.Signals[]} */
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT', 'SIGUSR2'];
const MARK = 'PLATEAU_RELAUNCHED';
/** How long a forwarded signal waits for its twin, which Ctrl-C or a kill of the whole group sends directly. */
const TWIN_WAIT_MS = 25;
/** How long after the child a busy launcher may hear the same signal. */
const TWIN_WITHIN_MS = 3000;

/**
 * The parent's half.
 * @param {string} node
 * @param {string[]} args
 */
export function relaunch(node, args) {
  const child = spawn(node, args, {
    stdio: ['inherit', 'inherit', 'inherit', 'ipc'],
    env: { ...process.env, [MARK]: '1' },
  });
  // The callback swallows the error of a send to a child that has just ended.
  for (const signal of SIGNALS) process.on(signal, () => child.send({ signal, at: Date.now() }, () => {}));
  child.on('exit', (code, signal) => (signal ? dieOf(signal) : process.exit(code)));
}

/** The child's half. It does nothing in a process that was started directly. */
export function followLauncher() {
  if (!process.env[MARK]) return;
  delete process.env[MARK];
  // Only SIGKILL ends the launcher before its child, so the child takes the same.
  if (!process.connected) dieOf('SIGKILL');
  process.on('disconnect', () => dieOf('SIGKILL'));

  /**
   * Those that came directly, and whose twins the launcher has yet to forward. A slow one can be several behind.
   * @type {{ signal: NodeJS.Signals, at: number }[]}
   */
  const received = [];
  /** @type {Set<NodeJS.Signals>} */
  const raised = new Set();
  for (const signal of SIGNALS) {
    process.on(signal, () => {
      if (process.listenerCount(signal) === 1) dieOf(signal);
      if (!raised.delete(signal)) received.push({ signal, at: Date.now() });
    });
  }
  process.on('message', (/** @type {{ signal: NodeJS.Signals, at: number }} */ { signal, at }) => {
    setTimeout(() => {
      const twin = received.findIndex((direct) => direct.signal === signal && direct.at > at - TWIN_WITHIN_MS);
      if (twin >= 0) return void received.splice(twin, 1);
      raised.add(signal);
      process.kill(process.pid, signal);
    }, TWIN_WAIT_MS);
  });
  process.channel?.unref();
}

/** @param {NodeJS.Signals} signal */
function dieOf(signal) {
  process.removeAllListeners(signal);
  process.kill(process.pid, signal);
}
