import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { codeOf, EXIT_CODES, messageOf, UserError } from '../../base/user-error.ts';
import { CLIENT_NAMES, type ClientId } from '../../../shared/clients.ts';
import { STOP_SIGNALS } from './process.ts';

/** Runs a client on this terminal, and gives its exit code. */
export async function runClient(client: ClientId, args: string[], variables?: NodeJS.ProcessEnv): Promise<number> {
  const { name, command } = CLIENT_NAMES[client];
  const child = spawn(command, args, { stdio: 'inherit', env: { ...process.env, ...variables } });
  const passOn = (signal: NodeJS.Signals): void => {
    // A terminal has sent its Ctrl-C to the client too, and a second one would mean "quit".
    if (signal !== 'SIGINT' || !process.stdin.isTTY) child.kill(signal);
  };
  for (const signal of STOP_SIGNALS) process.on(signal, passOn);
  try {
    const [code, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
    return code ?? 128 + constants.signals[signal];
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') throw new UserError(`Cannot start ${name}: ${messageOf(error)}`);
    throw new UserError(`There is no \`${command}\` on the PATH. Install ${name}, or add its folder to the PATH.`, {
      exitCode: EXIT_CODES.notFound,
    });
  } finally {
    for (const signal of STOP_SIGNALS) process.off(signal, passOn);
  }
}
