/** A failure whose message names the cause and the fix, so it is shown with no stack. */
export class SetupError extends Error {}

/**
 * Standard output belongs to the command, which may be printing JSON.
 * @param {string} message
 */
export function say(message) {
  process.stderr.write(`plateau: ${message}\n`);
}

/** A terminal redraws one line. A log gains a line each time, so it is told seldom. */
const PROGRESS_EVERY_MS = process.stderr.isTTY ? 200 : 10_000;
const CLEAR_LINE = '\r\u001b[K';

/**
 * Says what `work` is, and until it ends, how long it has taken and how far it has got.
 * @template T
 * @param {string} title
 * @param {() => Promise<T>} work
 * @param {() => string} [progress]
 * @returns {Promise<T>}
 */
export async function step(title, work, progress) {
  const started = performance.now();
  const seconds = () => `${Math.round((performance.now() - started) / 1000)} s`;
  const { isTTY } = process.stderr;
  // The cursor waits at the line's start, so that a message from the work replaces the line and does not trail it.
  /** @param {string} line */
  const show = (line) => (isTTY ? process.stderr.write(`${CLEAR_LINE}plateau: ${line}\r`) : say(line));
  show(`${title}.`);
  const timer = setInterval(
    () => show(`${title}: ${progress ? `${progress()}, ` : ''}${seconds()}`),
    PROGRESS_EVERY_MS,
  );
  try {
    return await work();
  } finally {
    clearInterval(timer);
    if (isTTY) process.stderr.write(`${CLEAR_LINE}plateau: ${title}: ${seconds()}.\n`);
  }
}
