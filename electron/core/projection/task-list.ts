import type { Task } from '../history/dialect.ts';

export function taskLines(tasks: ReadonlyMap<string, Task>): string[] {
  return [...tasks].map(([id, { status, subject, description }]) => {
    const detail = status === 'completed' || !description ? '' : `: ${description}`;
    return `#${id} [${status}] ${subject}${detail}`;
  });
}
