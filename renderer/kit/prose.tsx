import type { ReactNode } from 'react';

/** A message from the service, which marks commands with backticks as it does in a terminal. */
export function Prose({ text }: { text: string }): ReactNode {
  return text.split(/`([^`]+)`/).map((piece, index) => (index % 2 === 1 ? <code key={index}>{piece}</code> : piece));
}
