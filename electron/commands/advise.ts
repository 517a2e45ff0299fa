import { type Command, InvalidArgumentError, Option } from 'commander';
import { ADVICE_IDS, type AdviceId } from '../../shared/api/advice.ts';
import { type Consultation, consult } from '../analysis/advice/advise.ts';
import { misuse, UserError } from '../base/user-error.ts';
import { claudeConfigDir, settingsFileOf } from '../clients/claude/locations.ts';
import { applyAdvice, readApplied, undoAdvice } from '../clients/claude/settings/applied.ts';
import type { Currency } from '../../shared/plan.ts';
import { readCostModel, readCurrency } from '../accounting/payment.ts';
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
    .addOption(new Option('--apply <id>', "make that change in Claude Code's settings").argParser(adviceId))
    .addOption(new Option('--undo <id>', 'take that change back').argParser(adviceId).conflicts('apply'))
    .option('--project <folder>', "go by one project's work, and change only its settings", projectFolder)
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
  if (options.undo) return undo(options.undo, options);
  const consultation = await consultOn(paths, options);
  if (options.apply) return apply(options.apply, consultation, options);
  if (options.json) printJson(consultation.report);
  else console.log(describeReport(consultation.report, options.project));
}

async function consultOn(paths: string[], { dataDir, project, currency }: Options): Promise<Consultation> {
  const consultation = await withReader(dataDir, (ledger) =>
    consult({
      env: process.env,
      ledger,
      costs: ledger.read((db) => readCostModel(db, currency ?? readCurrency(db, process.env))),
      now: Date.now(),
      project: project ?? null,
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
    throw new UserError(plainText(`No Claude Code session${project ? ` of ${project}` : ''} was found in ${where}.`));
  }
  return consultation;
}

async function apply(id: AdviceId, consultation: Consultation, options: Options): Promise<void> {
  const { dataDir, project, yes, json } = options;
  const previewed = consultation.preview(id);
  const piece = consultation.report.advice.find((advice) => advice.id === id);
  if (piece && !(json && yes)) console[json ? 'error' : 'log'](describeChange(piece, previewed.shown));
  if (!yes) await confirm('\nApply it?');
  await applyAdvice({ configDir: claudeConfigDir(process.env), dataDir }, previewed, Date.now());
  if (json) return printJson({ applied: id, ...previewed.shown });
  const scope = project ? ' with the same --project' : '';
  console.log(`\nApplied, for sessions that start from now. \`plateau advise --undo ${id}\`${scope} takes it back.`);
}

async function undo(id: AdviceId, { project, json }: Options): Promise<void> {
  const configDir = claudeConfigDir(process.env);
  const settingsPath = settingsFileOf(configDir, project ?? null);
  if (!(await undoAdvice(configDir, id, project ?? null))) {
    const applied = readApplied(configDir).filter((piece) => piece.id === id);
    const places = applied.map((piece) => piece.project ?? 'your own settings').join(', ');
    const elsewhere = places && ` It is applied in: ${places}.`;
    throw new UserError(`${id} is not applied in ${settingsPath}, so nothing was changed.${elsewhere}`);
  }
  if (json) printJson({ undone: id, settingsPath });
  else console.log(`Took ${id} out of ${settingsPath}.`);
}
