// The post's three tools.
import type Anthropic from '@anthropic-ai/sdk';
import { z } from 'zod';
import { messageOf } from '../../../base/user-error.ts';
import type { Exit } from '../sandbox/process.ts';
import { readConfined, writeConfined } from '../sandbox/workspace.ts';
import type { Assignment } from './agent.ts';

export type Bench = Pick<Assignment, 'workspace' | 'sandbox' | 'saved' | 'commandSeconds' | 'signal'>;

interface Tool {
  definition: Anthropic.Tool;
  /** Fails by throwing. */
  use(input: unknown, bench: Bench): string | Promise<string>;
}

const OUTPUT_CHARACTERS = 30_000;

function tool<Input extends z.ZodObject>(
  name: string,
  description: string,
  schema: Input,
  use: (input: z.output<Input>, bench: Bench) => string | Promise<string>,
): Tool {
  const { properties, required } = z.toJSONSchema(schema);
  return {
    definition: { name, description, input_schema: { type: 'object', properties, required } },
    use(input, bench) {
      const checked = schema.safeParse(input);
      if (!checked.success) throw new Error(z.prettifyError(checked.error));
      return use(checked.data, bench);
    },
  };
}

function failureOf({ code, stoppedBy }: Exit, seconds: number): string {
  if (stoppedBy === 'time') return `Stopped after ${seconds} s`;
  return stoppedBy === 'output' ? 'Stopped for printing too much' : `Exit code ${code}`;
}

const TOOLS = [
  tool(
    'read_file',
    'Gives the text of a file in the project.',
    z.object({ path: z.string() }),
    ({ path }, { workspace, saved }) => readConfined([workspace.project, saved], path),
  ),
  tool(
    'write_file',
    'Creates or replaces a file in the project, and any folders that it needs.',
    z.object({ path: z.string(), content: z.string() }),
    ({ path, content }, { workspace }) => {
      writeConfined(workspace.project, path, content);
      return `Wrote ${path}.`;
    },
  ),
  tool(
    'run_command',
    "Runs a shell command in the project's folder, and gives its output. There is no network.",
    z.object({ command: z.string() }),
    async ({ command }, { workspace, sandbox, saved, commandSeconds: seconds, signal }) => {
      const exit = await sandbox.run(workspace, ['bash', '-c', command], {
        seconds,
        signal,
        keep: OUTPUT_CHARACTERS,
        readOnly: [saved],
      });
      if (exit.code !== 0) throw new Error(`${failureOf(exit, seconds)}\n${exit.output}`);
      return exit.output.trim() === '' ? '(no output)' : exit.output;
    },
  ),
];

export const TOOL_DEFINITIONS = TOOLS.map(({ definition }) => definition);

export async function useTool(
  call: Pick<Anthropic.ToolUseBlock, 'id' | 'name' | 'input'>,
  bench: Bench,
): Promise<Anthropic.ToolResultBlockParam> {
  const result = { type: 'tool_result', tool_use_id: call.id } as const;
  try {
    const called = TOOLS.find(({ definition }) => definition.name === call.name);
    if (!called) throw new Error(`There is no tool named ${call.name}`);
    return { ...result, content: await called.use(call.input, bench) };
  } catch (error) {
    return { ...result, content: messageOf(error), is_error: true };
  }
}
