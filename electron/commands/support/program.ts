import { Command, CommanderError } from 'commander';
import { codeOf, EXIT_CODES, messageOf, UserError } from '../../base/user-error.ts';
import { VERSION } from '../../install/version.ts';

export type CommandTable = Record<string, () => Promise<{ register(program: Command): void }>>;

/** Runs one command and gives its exit code. A command fails by throwing a UserError or by setting `process.exitCode`. */
export async function runCli(argv: readonly string[], commands: CommandTable): Promise<number> {
  process.stdout.on('error', endQuietlyOnClosedPipe);
  const program = new Command('plateau')
    .description('Cuts what Claude Code and Codex sessions cost, by keeping their context from growing.')
    .version(VERSION, '-v, --version', 'print the version')
    .enablePositionalOptions()
    .showHelpAfterError('Add --help to see how it is used.')
    .exitOverride();
  try {
    const loads = neededFor(argv[2] ?? '', commands).map((load) => load());
    for (const command of await Promise.all(loads)) command.register(program);
    await program.parseAsync(argv);
    return Number(process.exitCode ?? 0);
  } catch (error) {
    return explain(error);
  }
}

/** Help, and the suggestion after a misspelt name, need them all. */
function neededFor(firstArgument: string, commands: CommandTable): CommandTable[string][] {
  if (firstArgument === '-v' || firstArgument === '--version') return [];
  const named = Object.entries(commands).find(([name]) => name === firstArgument);
  return named ? [named[1]] : Object.values(commands);
}

function explain(error: unknown): number {
  // Commander has printed its own message.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT_CODES.usage;
  if (error instanceof UserError) {
    console.error(`plateau: ${error.message}`);
    return error.exitCode;
  }
  console.error(`plateau: unexpected error: ${(error instanceof Error && error.stack) || messageOf(error)}`);
  return EXIT_CODES.failure;
}

/** `plateau sessions | head` closes the pipe early, which is no fault. */
function endQuietlyOnClosedPipe(error: Error): void {
  if (codeOf(error) !== 'EPIPE') throw error;
}
