// What failures have taught, so that the agent does not have to fail again to learn it. A lesson goes as soon as
// anything happens that could make it untrue.
import type { ToolResult } from '../history/result.ts';
import { verdictOf } from './verdict.ts';

const MISSING_PROGRAM = /command not found: (\w[\w.+-]{0,60})$|[ :](\w[\w.+-]{0,60}): (?:command )?not found$/m;
const SHOWN_LESSONS = 8;
const COMMAND_CHARACTERS = 200;

export class Lessons {
  readonly #missingPrograms = new Set<string>();
  readonly #failures = new Map<string, { count: number; error: string }>();

  learn({ action, output, failed }: ToolResult): void {
    if (action.kind !== 'command') {
      if (['write', 'edit', 'subagent', 'other'].includes(action.kind) && !failed) this.#failures.clear();
      if (action.kind === 'subagent' || action.kind === 'other') this.#missingPrograms.clear();
      return;
    }
    const { command, programs } = action;
    const [, zsh, posix] = (action.printsFiles && !failed ? null : MISSING_PROGRAM.exec(output.slice(0, 4000))) ?? [];
    // A program that the command does not itself run was missing in a container, on another host or for some script.
    const missing = programs.find((program) => program === (zsh ?? posix));
    if (missing) return void this.#missingPrograms.add(missing);

    const mayInstall = action.effect === 'change' && action.rewrites === 'any' && !programs.every(isGit);
    for (const program of this.#missingPrograms) {
      if (mayInstall || programs.includes(program)) this.#missingPrograms.delete(program);
    }
    const before = this.#failures.get(command);
    if (!failed && action.effect === 'change') this.#failures.clear();
    this.#failures.delete(command);
    if (!failed || command.length > COMMAND_CHARACTERS) return;
    const error = verdictOf(output, true).line;
    this.#failures.set(command, { error, count: before?.error === error ? before.count + 1 : 1 });
  }

  list(): string[] {
    const repeated = [...this.#failures].filter(([, { count }]) => count > 1);
    return [
      ...[...this.#missingPrograms]
        .slice(-SHOWN_LESSONS)
        .map((program) => `\`${program}\` was not found when you ran it.`),
      ...repeated
        .slice(-SHOWN_LESSONS)
        .map(([command, { count, error }]) => `\`${command}\` failed ${count} times in a row with: ${error}`),
    ];
  }
}

function isGit(program: string): boolean {
  return program === 'git' || program === 'cd';
}
