import type { Command } from 'commander';
import { describeDisconnection, type Disconnection } from '../../shared/api/connection.ts';
import type { ClientId } from '../../shared/clients.ts';
import { clientsMeant, disconnect } from '../service/connection/connections.ts';
import { confirm, yesOption } from './support/confirm.ts';
import { warnOfLeaving } from './support/leaving.ts';
import { clientOption, dataDirOption, jsonOption, printJson } from './support/options.ts';
import { announceConnection } from './support/steering.ts';
import { clientContext } from './support/process.ts';

interface Options {
  client?: ClientId;
  dataDir: string;
  json?: boolean;
  yes?: boolean;
}

export function register(program: Command): void {
  program
    .command('disconnect')
    .description("undo `connect`: restore the client's settings, and hand running sessions back")
    .addOption(clientOption('the client to disconnect (default: all that are connected)'))
    .addOption(dataDirOption())
    .addOption(jsonOption())
    .addOption(yesOption())
    .action(run);
}

async function run({ client, dataDir, json, yes }: Options): Promise<void> {
  const context = clientContext(dataDir);
  const clients = clientsMeant(context, client);
  // Only a person is asked: scripts call this with no --yes.
  const asks = !yes && !json && process.stdin.isTTY && process.stderr.isTTY;
  if ((await warnOfLeaving(dataDir, clients)) && asks) await confirm('Disconnect now?');
  // One client's unreadable settings must not keep the other connected.
  const [disconnections, faults]: [Disconnection[], unknown[]] = [[], []];
  for (const each of clients) {
    await disconnect(context, each).then(
      (done) => disconnections.push(done),
      (error: unknown) => faults.push(error),
    );
  }
  await announceConnection(dataDir);
  if (!json) for (const disconnection of disconnections) console.log(describeDisconnection(disconnection));
  if (faults.length > 0) throw faults[0];
  if (json) printJson({ ...disconnections[0], disconnections });
}
