// What failures have taught, so that the agent does not have to fail again to learn it.
import type { Outcome } from '../history/outcome.ts';

const MISSING_PROGRAM =
  /command not found: ([\w.+-]{1,60})|(?:^|[ :])([\w.+-]{1,60}): (?:command not found|not found$)/m;
const SHOWN_LESSONS = 8;
const QUOTE_CHARACTERS = 200;

export class Lessons {
  readonly #missingPrograms = new Set<string>();
  readonly #failures = new Map<string, { count: number; error: string }>();

  learn({ action, output, failed }: Outcome): void {
    if (action.kind !== 'command') return;
    const [, zsh, posix] = (action.printsFiles && !failed ? null : MISSING_PROGRAM.exec(output.slice(0, 4000))) ?? [];
    const missing = zsh ?? posix;
    if (missing) this.#missingPrograms.add(missing);
    else if (!failed) {
      for (const step of action.command.split(/&&|[;\n]/))
        this.#missingPrograms.delete(step.trim().split(' ', 1)[0] ?? '');
    }

    if (!failed) this.#failures.delete(action.command);
    if (!failed || missing || action.command.length > QUOTE_CHARACTERS) return;
    const error = lastLineOf(output);
    const before = this.#failures.get(action.command);
    this.#failures.delete(action.command);
    this.#failures.set(action.command, { error, count: before?.error === error ? before.count + 1 : 1 });
  }

  list(): string[] {
    const repeated = [...this.#failures].filter(([, { count }]) => count > 1);
    return [
      ...[...this.#missingPrograms]
        .slice(-SHOWN_LESSONS)
        .map((program) => `\`${program}\` was not found on this machine.`),
      ...repeated
        .slice(-SHOWN_LESSONS)
        .map(([command, { count, error }]) => `\`${command}\` failed ${count} times in a row with: ${error}`),
    ];
  }
}

export function lastLineOf(output: string): string {
  const trimmed = output.trimEnd();
  const line = trimmed.slice(trimmed.lastIndexOf('\n') + 1).trim();
  return line.length > QUOTE_CHARACTERS ? `${line.slice(0, QUOTE_CHARACTERS).toWellFormed()}…` : line;
}
