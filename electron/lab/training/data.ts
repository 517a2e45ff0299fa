// The public agent runs that the shipped model learns from. docs/benchmarks.md names their sources.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { z } from 'zod';
import { typedPrompt } from '../../clients/claude/transcripts/prompts.ts';
import { UserError } from '../../base/user-error.ts';
import { type Situation, type TextFeatures, textFeatures } from '../../core/predictor/features.ts';

const taskSchema = z.object({ task_id: z.string(), text: z.string(), full_chars: z.number(), split_key: z.string() });

const count = z.number().nullable();
const runSchema = z.object({
  task_id: z.string(),
  source: z.string(),
  /** The repository. */
  group: z.string(),
  agent: z.string(),
  model: z.string().nullable(),
  model_class: z.string().nullable(),
  turns: count,
  input_tokens: count,
  cache_write_tokens: count,
  cache_read_tokens: count,
  output_tokens: count,
  passed: z.union([z.boolean(), z.number()]).nullable(),
  session: z.string().nullable(),
  turn_index: count,
  context_tokens_at_start: count,
});

export type Run = z.infer<typeof runSchema> & {
  features: TextFeatures;
  /** The same for every variant of one issue. */
  issue: string;
};

/** Something that a person typed into Claude Code, and the calls that followed. */
export interface RealPrompt extends Run {
  calls: number;
  situation: Situation;
}

export function readRuns(folder: string): Run[] {
  const tasks = new Map(
    readRows(folder, 'tasks', taskSchema).map(({ task_id, text, full_chars, split_key }) => {
      const typed = typedPrompt([{ type: 'text', text }]) ?? text;
      const features = textFeatures(typed, typed.length + Math.max(0, full_chars - text.length));
      return [task_id, { features, issue: split_key }];
    }),
  );
  return readRows(folder, 'runs', runSchema).map((run) => {
    const task = tasks.get(run.task_id);
    if (!task) throw new UserError(`A run names the task ${run.task_id}, which tasks.jsonl.gz does not hold.`);
    return { ...run, ...task };
  });
}

/** Session by session, each in the order that it was typed. A prompt's situation holds only what came before it. */
export function realPrompts(runs: readonly Run[]): RealPrompt[] {
  const typed = runs.filter(({ source, turns }) => source === 'sessions-prompt' && turns);
  return [...Map.groupBy(typed, ({ session }) => session).values()].flatMap((session) => {
    const ordered = session.toSorted((a, b) => (a.turn_index ?? 0) - (b.turn_index ?? 0));
    const calls = ordered.map(({ turns }) => turns ?? 1);
    return ordered.map((run, place) => ({
      ...run,
      calls: run.turns ?? 1,
      situation: {
        promptIndex: run.turn_index ?? place,
        contextTokens: run.context_tokens_at_start ?? 0,
        earlierCalls: calls.slice(0, place),
      },
    }));
  });
}

export interface Fold<Row> {
  training: Row[];
  heldOut: Row[];
}

export function repositoryOf({ group }: Run): string {
  return group;
}

/** Whole units are held out: each alone, or dealt into `count` folds from the largest down. */
export function foldsOf<Row extends Run>(rows: readonly Row[], count = Infinity, unitOf = repositoryOf): Fold<Row>[] {
  const bySize = [...Map.groupBy(rows, unitOf)].sort(([, a], [, b]) => b.length - a.length);
  const foldOf = new Map(bySize.map(([unit], rank) => [unit, rank % count]));
  return [...new Set(foldOf.values())].map((fold) => ({
    training: rows.filter((row) => foldOf.get(unitOf(row)) !== fold),
    heldOut: rows.filter((row) => foldOf.get(unitOf(row)) === fold),
  }));
}

function readRows<Schema extends z.ZodType>(folder: string, name: string, schema: Schema): z.infer<Schema>[] {
  const path = join(folder, `${name}.jsonl.gz`);
  if (!existsSync(path)) throw new UserError(`${path} is missing. Name the folder that holds the task runs.`);
  const lines = gunzipSync(readFileSync(path)).toString().split('\n');
  return lines.flatMap((line, index) => {
    try {
      return line.trim() ? [schema.parse(JSON.parse(line.trim()))] : [];
    } catch (cause) {
      throw new UserError(`Line ${index + 1} of ${path} is not one of its ${name}.`, { cause });
    }
  });
}
