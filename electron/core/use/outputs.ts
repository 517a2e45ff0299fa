// The larger results of a conversation's tool calls, each by the command, file or tool that it came from.
import { z } from 'zod';
import { OUTPUT_KINDS, type OutputKind } from '../../../shared/api/advice.ts';
import { linesShownBy } from '../history/action.ts';
import type { Tools } from '../history/dialect.ts';
import { scriptOf } from '../history/shell/steps.ts';
import { blockTokens } from '../history/tokens.ts';
import { type Block, blocksOf, type Message } from '../history/wire.ts';

export const outputSchema = z.object({
  /** When the first request that held it left. */
  at: z.number(),
  kind: z.enum(Object.keys(OUTPUT_KINDS) as OutputKind[]),
  name: z.string(),
  /** An estimate. */
  tokens: z.number(),
});
export type Output = z.infer<typeof outputSchema>;

/** Smaller results are most of the calls and little of the cost. */
const LEAST_TOKENS = 200;
const MOST_STEPS_NAMED = 3;
const PRINTS_NOTHING_MUCH = /^(cd|echo|printf|export|set|source|sleep|true)$/;
const HAS_SUBCOMMANDS = /^(git|gh|npm|npx|pnpm|yarn|bunx?|deno|go|cargo|make|just|mise|uv|docker|kubectl|terraform)$/;

/** Each call's `input` answers the `reply` of the call before. */
export function outputsIn(
  calls: readonly { at: number; input: readonly Message[]; reply: readonly Block[] }[],
  tools: Tools,
): Output[] {
  return calls.flatMap(({ at, input }, index) =>
    input
      .flatMap(({ content }) => blocksOf(content))
      .flatMap((result) => {
        const tokens = result.type === 'tool_result' ? blockTokens(result) : 0;
        const use = tokens >= LEAST_TOKENS && calls[index - 1]?.reply.find(({ id }) => id === result.tool_use_id);
        return use ? [{ at, tokens, ...sourceOf(use, tools) }] : [];
      }),
  );
}

function sourceOf(use: Block, tools: Tools): Pick<Output, 'kind' | 'name'> {
  const action = tools.actionOf(use);
  const path = linesShownBy(action)?.path;
  if (path !== undefined) return { kind: 'read', name: path };
  const programs = action.kind === 'command' && programsIn(action.command);
  return programs ? { kind: 'command', name: programs } : { kind: 'tool', name: String(use.name) };
}

/** Such as `git diff` or `npm run build`. Arguments are left out, so that like commands add up and no secret is shown. */
function programsIn(command: string): string {
  const steps = scriptOf(command).steps.filter((step) => !step.piped && !step.substituted);
  const names = steps.flatMap(({ words }) => {
    const [path, ...rest] = words.map(({ text }) => text);
    const program = path?.split('/').at(-1);
    if (!program || PRINTS_NOTHING_MUCH.test(program)) return [];
    const most = HAS_SUBCOMMANDS.test(program) ? (program === 'gh' || rest[0] === 'run' ? 2 : 1) : 0;
    const firstArgument = rest.findIndex((word, at) => at >= most || !/^[a-z][a-z:-]*$/.test(word));
    return [[program, ...(firstArgument < 0 ? rest : rest.slice(0, firstArgument))].join(' ')];
  });
  const distinct = [...new Set(names)];
  return distinct.slice(0, MOST_STEPS_NAMED).join(', ') + (distinct.length > MOST_STEPS_NAMED ? ', …' : '');
}
