import { once } from 'node:events';
import { type Command, Option } from 'commander';
import { type Prediction, type Task, taskSchema } from '../../shared/api/prediction.ts';
import { type Line, READ_LIMITS, splitLines } from '../analysis/transcripts/lines.ts';
import { predict, type UserKnowledge } from '../core/predictor/predict.ts';
import { EXIT_CODES, misuse } from '../base/user-error.ts';
import { describeChoice, readKnowledge } from './support/forecast.ts';
import { projectFolder } from './support/lookup.ts';
import { dataDirOption, jsonOption, printJson, wholeNumber } from './support/options.ts';

type Setting = Omit<Task, 'text'>;
type Options = Setting & { dataDir: string; json?: boolean; batch?: boolean };

export function register(program: Command): void {
  program
    .command('predict')
    .description("forecast a task's calls and cost on each model, and recommend one")
    .argument('[task...]', 'the prompt that you would type, or - to read it from standard input')
    .option('--batch', 'read one {"text": ...} a line from standard input, and print one forecast a line')
    .addOption(
      new Option('--project <folder>', 'where the task would run')
        .argParser(projectFolder)
        .default(process.cwd(), 'here'),
    )
    .option('--position <number>', "the prompt's place in its session: 1 for the first", wholeNumber(1, 100_000))
    .option('--context-tokens <number>', "the size of the session's context", wholeNumber(0, 10_000_000))
    .addOption(jsonOption())
    .addOption(dataDirOption())
    .action(run);
}

async function run(words: string[], { dataDir, json, batch, ...setting }: Options): Promise<void> {
  if (batch && words.length > 0)
    throw misuse('--batch reads its tasks from standard input, so give none as an argument.');
  if (batch) return predictEachLine(setting, await readKnowledge(dataDir));

  const text = words.length === 1 && words[0] === '-' ? await readTask() : words.join(' ');
  if (!text.trim()) throw misuse('The task is empty. Give it as in: plateau predict "fix the failing test"');
  const prediction = predict({ ...setting, text }, await readKnowledge(dataDir));
  if (json) printJson(prediction);
  else console.log(describe(prediction));
}

function describe(prediction: Prediction): string {
  const basis = [...prediction.notes, ...prediction.models.map((forecast) => forecast.basis)];
  const heading = 'These are estimates, and about eight outcomes in ten fall in the brackets.';
  return [describeChoice(prediction), '', heading, ...basis.map((line) => `- ${line}`)].join('\n');
}

const TOO_LONG = `it is longer than the limit of ${READ_LIMITS.lineCharacters.toLocaleString('en-US')} characters`;

async function readTask(): Promise<string> {
  const lines: string[] = [];
  let characters = 0;
  for await (const { text } of splitLines(process.stdin, READ_LIMITS.lineCharacters)) {
    characters += (text?.length ?? Infinity) + 1;
    if (characters > READ_LIMITS.lineCharacters) throw misuse(`The task cannot be read: ${TOO_LONG}.`);
    lines.push(text ?? '');
  }
  return lines.join('\n');
}

/** A bad line gets an error object in its place, so that the output still lines up with the input. */
async function predictEachLine(setting: Setting, knowledge: UserKnowledge): Promise<void> {
  for await (const line of splitLines(process.stdin, READ_LIMITS.lineCharacters)) {
    if (line.text?.trim() === '') continue;
    const task = taskOn(line);
    if (typeof task === 'string') {
      console.error(`plateau: line ${line.number}: ${task}`);
      process.exitCode = EXIT_CODES.usage;
    }
    const answer =
      typeof task === 'string' ? { line: line.number, error: task } : predict({ ...setting, ...task }, knowledge);
    if (!process.stdout.write(`${JSON.stringify(answer)}\n`) && !(await drained())) return;
  }
}

/** False where the reader has gone, as `head` does. */
async function drained(): Promise<boolean> {
  if (process.stdout.destroyed) return false;
  return once(process.stdout, 'drain').then(
    () => true,
    () => false,
  );
}

/** The task, or what is wrong with the line. */
function taskOn({ text }: Line): Task | string {
  if (text === null) return TOO_LONG;
  let value: unknown;
  try {
    value = JSON.parse(text.trim());
  } catch {
    return 'it is not JSON. Each line is an object such as {"text": "fix the failing test"}';
  }
  const { data, error } = taskSchema.safeParse(value);
  const [issue] = error?.issues ?? [];
  if (data) return data;
  return issue?.path.length ? `"${issue.path.join('.')}": ${issue.message}` : 'it is not an object with a "text"';
}
