import { quote } from 'shell-quote';
import type { ServiceStatus } from '../../shared/api/overview.ts';
import { commandLine } from '../app/command-line.ts';

/** Starts the task on that model and effort, through Plateau whether or not Claude Code is connected. */
export function startCommand(
  status: Pick<ServiceStatus, 'command'>,
  { model, effort }: { model: string; effort: string },
  task: string,
): string {
  // Pasted control codes would act on the terminal before the shell saw any quote.
  const prompt = task.trim().replace(/[^\P{Cc}\n\t]/gu, ' ');
  // Claude Code takes a bare word for one of its subcommands, even after `--`.
  const safe = /^[\w-]+$/.test(prompt) ? `${prompt} ` : prompt;
  // A pasted tab would ask the shell to complete a word.
  const quoted = safe
    .split('\t')
    .map((part) => quote([part]))
    .join(`"$(printf '\\t')"`);
  return `${commandLine(status, 'run', '--', '--model', model, '--effort', effort, ...(prompt.startsWith('-') ? ['--'] : []))} ${quoted}`;
}
