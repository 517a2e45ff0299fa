import type { Command } from 'commander';
import type { WayIn } from '../../shared/ways-in.ts';
import { variablesOf } from '../clients/claude/settings/file.ts';
import { settingSources, takeSettings } from '../clients/claude/settings/flag.ts';
import { holdService } from '../instance/run-hold.ts';
import { launchViaMod, launchViaProxy } from './run/launch.ts';
import { summarize } from './run/summary.ts';
import { runClient } from './support/client-process.ts';
import { pickForRun } from './support/forecast.ts';
import { dataDirOption, jsonOption, portOption, viaOption } from './support/options.ts';

interface RunOptions {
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
    .description('run one Claude Code session through Plateau, with no settings file changed')
    .usage('[options] [-- claude arguments]')
    .argument('[claude arguments...]', 'passed on to claude')
    .option('--pick', 'forecast the task, and start on the recommended model')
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
  const { dataDir } = options;
  const client = takeSettings(options.pick ? await pickForRun(args, dataDir) : args);
  const theirVariables = variablesOf(client.settings.env);
  const env = { ...process.env, ...theirVariables };
  const context = { dataDir, cwd: process.cwd(), env, sources: settingSources(client.others) };
  const launch = await (options.via === 'mod' ? launchViaMod : launchViaProxy)(client, context, options);
  const hold = await holdService(launch.service, launch.runId, { dataDir });
  let sessionIds: string[];
  try {
    process.exitCode = await runClient(launch.client);
  } finally {
    sessionIds = await hold.letGo();
  }
  await summarize(sessionIds, options);
}
