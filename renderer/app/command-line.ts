import { quote } from 'shell-quote';
import type { ServiceStatus } from '../../shared/api/overview.ts';

/** A `plateau` command that works as it is in the user's terminal, for this copy and its data folder. */
export function commandLine({ command }: Pick<ServiceStatus, 'command'>, name: string, ...words: string[]): string {
  return quote([...command.program, name, ...command.options, ...words]);
}
