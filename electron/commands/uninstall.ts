import type { Command } from 'commander';
import { describeDisconnection } from '../../shared/api/connection.ts';
import { nameClients } from '../../shared/clients.ts';
import { usersClients } from '../service/connection/connections.ts';
import { uninstall } from '../service/connection/uninstall.ts';
import { confirm, yesOption } from './support/confirm.ts';
import { warnOfLeaving, warnOfModFiles } from './support/leaving.ts';
import { dataDirOption, jsonOption, printJson } from './support/options.ts';
import { clientContext } from './support/process.ts';

export function register(program: Command): void {
  program
    .command('uninstall')
    .description('disconnect, end the service and delete everything that Plateau has stored')
    .addOption(yesOption())
    .addOption(dataDirOption())
    .addOption(jsonOption())
    .action(async ({ dataDir, yes, json }: { dataDir: string; yes?: boolean; json?: boolean }) => {
      await warnOfLeaving(dataDir);
      await warnOfModFiles(dataDir);
      const names = nameClients(usersClients(clientContext(dataDir)));
      if (!yes) await confirm(`Restore the settings of ${names}, and delete Plateau's data in ${dataDir} for good?`);
      const result = await uninstall(clientContext(dataDir));
      if (json) return printJson(result);
      for (const disconnection of result.disconnections) console.log(describeDisconnection(disconnection));
      for (const file of result.adviceUndone) console.log(`Took the applied advice out of ${file}`);
      for (const file of result.removed) console.log(`Deleted ${file}`);
      for (const file of result.kept) console.log(`Kept ${file}, which is not Plateau's`);
      console.log('Only the program is left: move the app to the Trash, or run `npm uninstall -g plateau`.');
    });
}
