import type { Command } from 'commander';
import { describeDisconnection } from '../../shared/api/connection.ts';
import { disconnect } from '../service/connection/disconnect.ts';
import { yesOption } from './support/confirm.ts';
import { dataDirOption, jsonOption, printJson } from './support/options.ts';
import { clientContext } from './support/process.ts';

export function register(program: Command): void {
  program
    .command('disconnect')
    .description("undo `connect`: restore Claude Code's settings, and hand running sessions back")
    .addOption(dataDirOption())
    .addOption(jsonOption())
    // It asks nothing, but a script that gives --yes to `connect` will give it here too.
    .addOption(yesOption().hideHelp())
    .action(async ({ dataDir, json }: { dataDir: string; json?: boolean }) => {
      const disconnection = await disconnect(clientContext(dataDir));
      if (json) printJson(disconnection);
      else console.log(describeDisconnection(disconnection));
    });
}
