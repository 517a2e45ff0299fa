import { randomBytes } from 'node:crypto';
import type { Command } from 'commander';
import type { WayIn } from '../../shared/ways-in.ts';
import { type ClientId, DEFAULT_CLIENT } from '../../shared/clients.ts';
import { CLIENTS } from '../clients/registry.ts';
import { holdService } from '../instance/run-hold.ts';
import { clientContext } from './support/process.ts';
import { summarize } from './run/summary.ts';
import { runClient } from './support/client-process.ts';
import { pickForRun } from './support/forecast.ts';
import { clientOption, dataDirOption, jsonOption, portOption, viaOption } from './support/options.ts';

interface RunOptions {
  client: ClientId;
  dataDir: string;
  via: WayIn;
  port?: number;
  upstream?: string;
  pick?: boolean;
  json?: boolean;
}

export function register(program: Command): void {
  program
    .command('run')
    .description('run one session through Plateau, with no settings file changed')
    .usage('[options] [-- client arguments]')
    .argument('[client arguments...]', 'passed on to the client')
    .addOption(clientOption('the client to start').default(DEFAULT_CLIENT))
    .option('--pick', 'forecast the task, and start on the recommended model and effort')
    .option('--upstream <url>', "where this session's calls go (default: where they would without Plateau)")
    .addOption(viaOption())
    .addOption(portOption("the proxy's port, if a service has to be started"))
    .addOption(dataDirOption())
    .addOption(jsonOption())
    .passThroughOptions()
    .allowUnknownOption()
    .action(run);
}

async function run(args: string[], options: RunOptions): Promise<void> {
  const { client, dataDir, pick } = options;
  const runId = randomBytes(6).toString('base64url');
  const words = pick ? await pickForRun(client, args, dataDir) : args;
  const launch = await CLIENTS[client].connector.launch(words, runId, clientContext(dataDir), options);
  const hold = await holdService(launch.service, runId, launch.restart);
  let sessionIds: string[];
  try {
    process.exitCode = await launch.withArguments((...how) => runClient(client, ...how));
  } finally {
    sessionIds = await hold.letGo();
  }
  await summarize(sessionIds, options);
}
