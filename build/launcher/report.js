/** A failure whose message names the cause and the fix, so it is shown with no stack. */
export class SetupError extends Error {}

/**
 * Standard output belongs to the command, which may be printing JSON.
 * @param {string} message
 */
export function say(message) {
  process.stderr.write(`plateau: ${message}\n`);
}
