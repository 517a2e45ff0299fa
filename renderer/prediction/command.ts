import { quote } from 'shell-quote';

/** Starts the task on that model, through Plateau whether or not Claude Code is connected. */
export function startCommand(model: string, task: string): string {
  // Pasted control codes would act on the terminal before the shell saw any quote.
  const prompt = task.trim().replace(/[^\P{Cc}\n]/gu, ' ');
  return quote(['plateau', 'run', '--', '--model', model, ...(prompt.startsWith('-') ? ['--'] : []), prompt]);
}
