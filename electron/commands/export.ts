import { createWriteStream } from 'node:fs';
import { extname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { EXPORT_FORMATS, EXPORT_ROWS, type ExportRequest, historyFilterSchema } from '../../shared/api/history.ts';
import { exportLedger } from '../accounting/export.ts';
import { withReader } from '../store/reader.ts';
import { isOwnPath } from '../install/data-folder.ts';
import { OWNER_ONLY_FILE } from '../base/files.ts';
import { codeOf, messageOf, misuse, UserError } from '../base/user-error.ts';
import { findSessionId, projectFolder, realPath } from './support/lookup.ts';
import { dataDirOption, jsonOption } from './support/options.ts';

type Options = Omit<ExportRequest, 'format' | 'sessionId'> & {
  dataDir: string;
  format?: ExportRequest['format'];
  json?: boolean;
  session?: string;
  output?: string;
};

export function register(program: Command): void {
  program
    .command('export')
    .description('write the ledger as CSV or JSON')
    .addOption(new Option('--by <row>', 'what one row stands for').choices(EXPORT_ROWS).default('session'))
    .addOption(
      new Option('--format <format>', "by default csv, or json if the file's name ends so").choices(EXPORT_FORMATS),
    )
    .option('--from <day>', 'the first local day, as YYYY-MM-DD', day)
    .option('--to <day>', 'the last local day', day)
    .option('--project <folder>', 'only sessions started in this folder', projectFolder)
    .option('--model <id>', "only this model's calls")
    .option('--session <id>', 'only this session')
    .option('-o, --output <file>', 'write to this file, and not to standard output')
    .addOption(jsonOption().conflicts('format'))
    .addOption(dataDirOption())
    .action(writeExport);
}

function day(text: string): string {
  if (historyFilterSchema.shape.from.safeParse(text).success) return text;
  throw new InvalidArgumentError('Give a date as YYYY-MM-DD.');
}

async function writeExport({ dataDir, json, session, output, format, ...choice }: Options): Promise<void> {
  if (choice.from && choice.to && choice.from > choice.to) {
    throw misuse('--from is after --to.');
  }
  if (output && isOwnPath(realPath(dataDir), realPath(output))) {
    throw misuse(`${output} is one of Plateau's own files. Choose another name.`);
  }
  const request: ExportRequest = {
    ...choice,
    format: format ?? (json || extname(output ?? '').toLowerCase() === '.json' ? 'json' : 'csv'),
    sessionId: session === undefined ? undefined : await findSessionId(dataDir, session),
  };
  await withReader(dataDir, (reader) => writeTo(output, exportLedger(reader, request)));
}

async function writeTo(file: string | undefined, pieces: Iterable<string>): Promise<void> {
  try {
    // It holds prompts and paths, as the database does.
    if (file === undefined) await pipeline(pieces, process.stdout, { end: false });
    else await pipeline(pieces, createWriteStream(file, { mode: OWNER_ONLY_FILE }));
  } catch (error) {
    if (codeOf(error) === 'EPIPE') return;
    if (!/^E[A-Z]+$/.test(codeOf(error))) throw error;
    throw new UserError(`Cannot write to ${file ?? 'standard output'} (${messageOf(error)}).`, { cause: error });
  }
}
