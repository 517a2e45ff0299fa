import { type Block, isRecord } from '../history/wire.ts';

/** The agent's own task list, as its calls have left it. */
export class TaskList {
  readonly #tasks = new Map<string, Record<string, unknown>>();

  apply({ name, input = {} }: Block, output: string): void {
    if (name === 'TodoWrite') {
      this.#tasks.clear();
      const todos = Array.isArray(input.todos) ? input.todos.filter(isRecord) : [];
      todos.forEach((todo, index) =>
        this.#tasks.set(String(index + 1), { subject: todo.content, status: todo.status }),
      );
      return;
    }
    const id = String(name === 'TaskCreate' ? (/#(\w+)/.exec(output)?.[1] ?? this.#tasks.size + 1) : input.taskId);
    if (input.status === 'deleted') this.#tasks.delete(id);
    else this.#tasks.set(id, { status: 'pending', ...this.#tasks.get(id), ...input });
  }

  list(): string[] {
    const word = (value: unknown): string => (typeof value === 'string' ? value : '');
    return [...this.#tasks].map(([id, { status, subject, description }]) => {
      const detail = status === 'completed' || !description ? '' : `: ${word(description)}`;
      return `#${id} [${word(status)}] ${word(subject)}${detail}`;
    });
  }
}
