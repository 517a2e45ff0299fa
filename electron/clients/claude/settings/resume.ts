import { quote } from 'shell-quote';

/** The shell command that goes on with a session. `plateau` is how this copy is started, with its own options. */
export function resumeCommand(plateauRun: readonly string[], sessionId: string): string {
  return quote([...plateauRun, '--', '--resume', sessionId]);
}
