import type { Command } from 'commander';
import { describeDisconnection } from '../../shared/api/connection.ts';
import { disconnect } from '../service/connection/disconnect.ts';
import { confirm, yesOption } from './support/confirm.ts';
import { warnOfLeaving } from './support/leaving.ts';
import { dataDirOption, jsonOption, printJson } from './support/options.ts';
import { announceConnection } from './support/steering.ts';
import { clientContext } from './support/process.ts';

export function register(program: Command): void {
  program
    .command('disconnect')
    .description("undo `connect`: restore Claude Code's settings, and hand running sessions back")
    .addOption(dataDirOption())
    .addOption(jsonOption())
    .addOption(yesOption())
    .action(async ({ dataDir, json, yes }: { dataDir: string; json?: boolean; yes?: boolean }) => {
      // Only a person is asked: scripts call this with no --yes.
      const asks = !yes && !json && process.stdin.isTTY && process.stderr.isTTY;
      if ((await warnOfLeaving(dataDir)) && asks) await confirm('Disconnect now?');
      const disconnection = await disconnect(clientContext(dataDir));
      await announceConnection(dataDir);
      if (json) printJson(disconnection);
      else console.log(describeDisconnection(disconnection));
    });
}
