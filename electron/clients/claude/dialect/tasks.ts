// Claude Code's task list: older clients write it whole, newer ones a task at a time.
import type { Task } from '../../../core/history/dialect.ts';
import { type Block, isRecord } from '../../../core/history/wire.ts';

const word = (value: unknown): string => (typeof value === 'string' ? value : '');

export function tasksAfter(
  tasks: ReadonlyMap<string, Task>,
  { name, input = {} }: Block,
  output: string,
): ReadonlyMap<string, Task> {
  if (name === 'TodoWrite') {
    const todos = Array.isArray(input.todos) ? input.todos.filter(isRecord) : [];
    return new Map(
      todos.map(({ content, status }, index) => [
        String(index + 1),
        { subject: word(content), status: word(status), description: '' },
      ]),
    );
  }
  const id = String(name === 'TaskCreate' ? (/#(\w+)/.exec(output)?.[1] ?? tasks.size + 1) : input.taskId);
  const task: Record<string, unknown> = { status: 'pending', ...tasks.get(id), ...input };
  const after = new Map(tasks);
  if (input.status === 'deleted') after.delete(id);
  else after.set(id, { subject: word(task.subject), status: word(task.status), description: word(task.description) });
  return after;
}
