import { type Command, Option } from 'commander';
import type { Check } from '../../shared/api/connection.ts';
import { CLIENT_NAMES, type ClientId } from '../../shared/clients.ts';
import { diagnose } from '../service/connection/diagnose.ts';
import { EXIT_CODES } from '../base/user-error.ts';
import { clientOption, dataDirOption, jsonOption, printJson } from './support/options.ts';
import { clientContext } from './support/process.ts';

interface DoctorOptions {
  client?: ClientId;
  dataDir: string;
  json?: boolean;
  /** Given by the doctor itself, to a process of its own. */
  rehearseMod?: boolean;
}

const MARKS = { ok: 'ok  ', warning: 'note', failed: 'FAIL' };

export function register(program: Command): void {
  program
    .command('doctor')
    .description('check the port, the settings, the hook, the upstream, the database and the client, and give each fix')
    .addOption(clientOption('the client to check (default: all that are connected)'))
    .addOption(dataDirOption())
    .addOption(jsonOption())
    .addOption(new Option('--rehearse-mod').hideHelp())
    .action(async ({ client, dataDir, json, rehearseMod }: DoctorOptions) => {
      if (rehearseMod) return printJson(await (await import('../lab/rehearsal.ts')).rehearseMod(process.env.PATH));
      const diagnosis = await diagnose(clientContext(dataDir), client);
      if (!diagnosis.healthy) process.exitCode = EXIT_CODES.failure;
      if (json) return printJson(diagnosis);
      const byClient = Map.groupBy(diagnosis.checks, (check) => check.client);
      const parts = [...byClient].map(([id, checks]) => {
        const heading = byClient.size > 1 ? [CLIENT_NAMES[id].name] : [];
        return [...heading, ...checks.flatMap(describeCheck)].join('\n');
      });
      console.log(parts.join('\n\n'));
    });
}

function describeCheck({ id, status, finding, fix }: Check): string[] {
  return [`${MARKS[status]}  ${id.padEnd(9)}  ${finding}`, ...(fix ? [`${'Fix:'.padStart(21)} ${fix}`] : [])];
}
