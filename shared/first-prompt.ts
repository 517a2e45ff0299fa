/** How much of a conversation's first prompt is kept, to name it by and to search. docs/privacy.md promises no more. */
export const FIRST_PROMPT_CHARACTERS = 200;

export function startOfPrompt(prompt: string): string {
  return prompt.slice(0, FIRST_PROMPT_CHARACTERS).toWellFormed();
}
