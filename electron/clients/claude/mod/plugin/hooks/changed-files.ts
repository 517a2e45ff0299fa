// A compaction makes the client forget which files the agent has seen, and so it stops saying that one has changed. After a
// checkpoint the agent still has that text in view, so the mod says it instead. It names the file, and sends none of it.
import type { Host, On, Row } from './host.ts';
import { lastStep, tellAgent } from './session.ts';

const WATCHED = { plugin: 'plateau', key: 'watched' } as const;
const FILE_TOOLS = ['Read', 'Edit', 'Write', 'NotebookEdit'];
const MOST_WATCHED = 200;

interface Watch {
  sessionId: string;
  /** The agent knows these files as they were at this time. */
  since: number;
  paths: string[];
}

export function reportChangedFiles(on: On): void {
  // By the turn's start, its first request has been put together.
  on('prompt.submit', {}, async ($, e, next) => {
    await reportChanges($).catch(() => {});
    return next(e);
  });
  on('classic.PostToolBatch', async ($, e, next) => {
    const used = e.tool_calls.flatMap(({ tool_name, tool_input }) => pathOf(tool_name, tool_input) ?? []);
    if (!e.agent_id) await reportChanges($, used).catch(() => {});
    return next(e);
  });
}

export async function watchFilesIn($: Host, rows: readonly Row[]): Promise<void> {
  const used = rows.flatMap(({ toolUses }) => toolUses.flatMap(({ tool, input }) => pathOf(tool, input) ?? []));
  const paths = [...new Set(used.reverse())].slice(0, MOST_WATCHED);
  await $.state.set(WATCHED, { sessionId: await $.session.id(), since: lastStep.startedAt, paths } satisfies Watch);
}

function pathOf(tool = '', input: unknown): string | undefined {
  const { file_path, notebook_path } = (input ?? {}) as Record<string, unknown>;
  const path = file_path ?? notebook_path;
  return FILE_TOOLS.includes(tool) && typeof path === 'string' && !path.includes('\n') ? path : undefined;
}

/** The client itself watches the files that the agent has just used again. */
async function reportChanges($: Host, usedAgain: readonly string[] = []): Promise<void> {
  const { value: watch } = await $.state.get<Watch>(WATCHED);
  if (!watch?.paths.length || watch.sessionId !== (await $.session.id())) return;
  const paths = watch.paths.filter((path) => !usedAgain.includes(path));
  const times = await Promise.all(
    paths.map((path) =>
      $.fs.stat(path).then(
        ({ mtimeMs }) => mtimeMs,
        () => 0,
      ),
    ),
  );
  const changed = paths.filter((_, index) => (times[index] ?? 0) > watch.since);
  const notes = changed.map((path) => `${path} has changed on disk since you last saw it.`);
  if (notes.length > 0) await tellAgent($, `${notes.join('\n')}\nRead a file again before you rely on it or edit it.`);
  await $.state.set(WATCHED, { ...watch, paths: paths.filter((path) => !changed.includes(path)) } satisfies Watch);
}
