/** For a POSIX shell. Inside single quotes only the quote itself means anything. */
function quoted(text: string): string {
  // Pasted control codes would act on the terminal before the shell saw any quote.
  return `'${text.replace(/[^\P{Cc}\n]/gu, ' ').replaceAll("'", String.raw`'\''`)}'`;
}

/** Starts the task on that model, through Plateau whether or not Claude Code is connected. */
export function startCommand(model: string, task: string): string {
  const prompt = task.trim();
  return `plateau run -- --model ${model} ${prompt.startsWith('-') ? '-- ' : ''}${quoted(prompt)}`;
}
