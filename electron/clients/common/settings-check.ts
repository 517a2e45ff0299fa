import type { ConnectionStatus } from '../../../shared/api/connection.ts';
import { CLIENT_NAMES, commandFor } from '../../../shared/clients.ts';
import { failed, ok, type Verdict, warning } from './verdict.ts';

export function checkSettings({ client, state, problem, settingsPath, proxyUrl }: ConnectionStatus): Verdict {
  const { name } = CLIENT_NAMES[client];
  const [connect, run, disconnect] = ['connect', 'run', 'disconnect'].map((verb) => `\`${commandFor(client, verb)}\``);
  switch (state) {
    case 'connected':
      return ok(`${settingsPath} sends ${name} to ${proxyUrl}.`);
    case 'disconnected':
      return warning(`${name} is not connected.`, `Run ${connect}, or ${run} for one session.`);
    case 'incomplete':
      return failed(`${problem}`, `Run ${connect} to repair the connection, or ${disconnect} to end it.`);
    case 'unreadable':
      return failed(`${problem}`, 'Plateau changes nothing until that is corrected.');
  }
}
