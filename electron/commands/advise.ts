import { type Command, InvalidArgumentError, Option } from 'commander';
import { ADVICE_IDS, type AdviceId } from '../../shared/api/advice.ts';
import { CLIENT_IDS, type ClientId, nameClients } from '../../shared/clients.ts';
import { type Consultation, consult } from '../analysis/advice/advise.ts';
import { clientOf } from '../analysis/advice/client-of.ts';
import { CLIENTS } from '../clients/registry.ts';
import { misuse, UserError } from '../base/user-error.ts';
import type { Currency } from '../../shared/plan.ts';
import { withReader } from '../store/reader.ts';
import { describeChange, describeReport } from './advise/text.ts';
import { confirm, yesOption } from './support/confirm.ts';
import { projectFolder } from './support/lookup.ts';
import { currencyOption, dataDirOption, jsonOption, printJson } from './support/options.ts';
import { plainText } from './support/table.ts';

interface Options {
  dataDir: string;
  apply?: AdviceId;
  undo?: AdviceId;
  project?: string;
  client?: ClientId;
  currency?: Currency;
  yes?: boolean;
  json?: boolean;
}

const MOST_FILE_NOTES = 10;

export function register(program: Command): void {
  program
    .command('advise')
    .description('show where your use goes, and the changes that would save you most')
    .argument('[path...]', 'transcripts, or folders of them (default: your own recent work)')
    .addOption(new Option('--apply <id>', "make that change in the client's settings").argParser(adviceId))
    .addOption(new Option('--undo <id>', 'take that change back').argParser(adviceId).conflicts('apply'))
    .option('--project <folder>', "go by one project's work, and change only its settings", projectFolder)
    .addOption(
      new Option('--client <name>', 'whose work to go by (default: the one that worked last)').choices(CLIENT_IDS),
    )
    .addOption(currencyOption())
    .addOption(yesOption())
    .addOption(jsonOption())
    .addOption(dataDirOption())
    .action(run);
}

function adviceId(text: string): AdviceId {
  const id = ADVICE_IDS.find((known) => known === text);
  if (id) return id;
  throw new InvalidArgumentError(`No advice has that id. Choose from ${ADVICE_IDS.join(', ')}.`);
}

async function run(paths: string[], options: Options): Promise<void> {
  if (options.undo && paths.length > 0) throw misuse('--undo reads no transcripts, so name none.');
  const id = options.apply ?? options.undo;
  const client = id ? clientOf(id) : options.client;
  if (id && options.client && options.client !== client)
    throw misuse(`${id} is advice for ${nameClients([clientOf(id)])}.`);
  if (options.undo) return undo(options.undo, options);
  const consultation = await consultOn(paths, { ...options, client });
  if (options.apply) return apply(options.apply, consultation, options);
  if (options.json) printJson(consultation.report);
  else console.log(describeReport(consultation.report, options.project));
}

async function consultOn(paths: string[], { dataDir, project, client, currency }: Options): Promise<Consultation> {
  const consultation = await withReader(dataDir, (ledger) =>
    consult({
      scope: { env: process.env, project: project ?? null, closedFolders: [] },
      client,
      ledger,
      currency,
      now: Date.now(),
      paths: paths.length > 0 ? paths : undefined,
    }),
  );
  const { skipped, warnings, calls } = consultation.report;
  const notes = [
    ...skipped.map(({ path, reason }) => `Skipped ${path}: ${reason}.`),
    ...warnings.map(({ path, reason }) => `In ${path}, ${reason}.`),
  ];
  for (const note of notes.slice(0, MOST_FILE_NOTES)) console.error(plainText(note));
  if (notes.length > MOST_FILE_NOTES) console.error(`--json lists ${notes.length - MOST_FILE_NOTES} more such notes.`);
  if (paths.length > 0 && calls === 0) {
    const where = paths.length === 1 ? paths[0] : 'those paths';
    const whose = nameClients(client ? [client] : CLIENT_IDS, 'or');
    throw new UserError(plainText(`No ${whose} session${project ? ` of ${project}` : ''} was found in ${where}.`));
  }
  return consultation;
}

async function apply(id: AdviceId, consultation: Consultation, options: Options): Promise<void> {
  const { dataDir, project, yes, json } = options;
  const previewed = consultation.preview(id);
  const piece = consultation.report.advice.find((advice) => advice.id === id);
  if (piece && !(json && yes)) console[json ? 'error' : 'log'](describeChange(piece, previewed.shown));
  if (!yes) await confirm('\nApply it?');
  await previewed.apply(dataDir, Date.now());
  if (json) return printJson({ applied: id, ...previewed.shown });
  const scope = project ? ' with the same --project' : '';
  console.log(`\nApplied, for sessions that start from now. \`plateau advise --undo ${id}\`${scope} takes it back.`);
}

async function undo(id: AdviceId, { project, json }: Options): Promise<void> {
  const { wasApplied, settingsPath, elsewhere } = await CLIENTS[clientOf(id)].adviser.undo(
    process.env,
    id,
    project ?? null,
  );
  if (!wasApplied) {
    const places = elsewhere.map((folder) => folder ?? 'your own settings').join(', ');
    const hint = places && ` It is applied in: ${places}.`;
    throw new UserError(`${id} is not applied in ${settingsPath}, so nothing was changed.${hint}`);
  }
  if (json) printJson({ undone: id, settingsPath });
  else console.log(`Took ${id} out of ${settingsPath}.`);
}
