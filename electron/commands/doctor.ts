import type { Command } from 'commander';
import { diagnose } from '../service/connection/diagnose.ts';
import { EXIT_CODES } from '../base/user-error.ts';
import { dataDirOption, jsonOption, printJson } from './support/options.ts';
import { clientContext } from './support/process.ts';

const MARKS = { ok: 'ok  ', warning: 'note', failed: 'FAIL' };

export function register(program: Command): void {
  program
    .command('doctor')
    .description('check the port, the settings, the hook, the upstream, the database and the client, and give each fix')
    .addOption(dataDirOption())
    .addOption(jsonOption())
    .action(async ({ dataDir, json }: { dataDir: string; json?: boolean }) => {
      const diagnosis = await diagnose(clientContext(dataDir));
      if (!diagnosis.healthy) process.exitCode = EXIT_CODES.failure;
      if (json) return printJson(diagnosis);
      for (const { id, status, finding, fix } of diagnosis.checks) {
        console.log(`${MARKS[status]}  ${id.padEnd(9)}  ${finding}`);
        if (fix) console.log(`${'Fix:'.padStart(21)} ${fix}`);
      }
    });
}
