// Other ways to shorten a history, reimplemented from their published descriptions. None is its maker's own code.
import type { Entry, History, Round } from '../../electron/core/history/history.ts';
import { resultOf } from '../../electron/core/history/result.ts';
import { blockTokens } from '../../electron/core/history/tokens.ts';
import { initialScale } from '../../electron/models/catalog.ts';
import { actionOf, labelOf } from '../../electron/clients/claude/dialect/tools.ts';
import { type Block, isThinking } from '../../electron/core/history/wire.ts';
import type { Sender } from '../../electron/analysis/replay/play.ts';
import { NO_USAGE } from '../../shared/usage.ts';
import { pathsOf, questionOf } from '../../electron/core/history/action.ts';

/** Makes the blocks to send. It is made anew for each recording, so it may remember. */
type Rule = (history: History) => Block[];

const POST_WORLD_TOKENS = 8000;
const MASK_AFTER_ROUNDS = 10;
const DIGEST_AT_TOKENS = 75_000;
const DIGEST_KEEPS_ROUNDS = 3;

const entriesOf = (round: Round): Entry[] => [...round.reply, ...round.answers.flatMap((turn) => turn.entries)];
const blocksOf = (entries: readonly Entry[]): Block[] => entries.map(({ block }) => block);
const withoutThinking = (blocks: Block[]): Block[] => blocks.filter((block) => !isThinking(block));
const sizes = new WeakMap<Block, number>();

function tokensOf(blocks: readonly Block[]): number {
  return blocks.reduce((sum, block) => {
    if (!sizes.has(block)) sizes.set(block, blockTokens(block));
    return sum + sizes.get(block)!;
  }, 0);
}

/** What the user and the client said before this round. */
function goalOf(history: History, rounds: number): Block[] {
  const said = history.turns.slice(0, history.rounds[rounds]?.from).filter(({ source }) => source.role !== 'assistant');
  return blocksOf(said.flatMap((turn) => turn.entries)).filter(({ type }) => type !== 'tool_result');
}

/** The post: on every call the goal, the newest value of each file and command, and the last action. */
export const everyTurn = (): Rule => (history) => {
  const last = history.rounds.at(-1);
  const world = new Map<string, { blocks: Block[]; used: number }>();
  for (const { calls, index } of history.rounds.slice(0, -1)) {
    for (const { use, result } of calls) {
      const action = actionOf(use.block);
      const key = (action.kind !== 'command' && pathsOf(action)[0]) || questionOf({ use, action });
      const earlier = action.kind === 'change' && action.files[0].replacements ? (world.get(key)?.blocks ?? []) : [];
      world.set(key, { blocks: [...earlier, ...blocksOf(result ? [use, result] : [])], used: index });
    }
  }
  const staleness = ({ blocks, used }: { blocks: Block[]; used: number }): number =>
    tokensOf(blocks) * (history.rounds.length - used);
  const kept: Block[] = [];
  for (const { blocks } of [...world.values()].sort((a, b) => staleness(a) - staleness(b))) {
    if (tokensOf(kept) + tokensOf(blocks) > POST_WORLD_TOKENS) break;
    kept.push(...blocks);
  }
  return [...goalOf(history, last?.index ?? 0), ...kept, ...withoutThinking(blocksOf(last ? entriesOf(last) : []))];
};

/** On every call, results older than ten rounds become a placeholder. */
export function masking(): Rule {
  const masks = new WeakMap<Block, Block>();
  const mask = (block: Block): Block => {
    if (!masks.has(block)) masks.set(block, { ...block, content: '[older output removed]' });
    return masks.get(block)!;
  };
  return (history) => {
    const recent = history.rounds.at(-MASK_AFTER_ROUNDS)?.start ?? 0;
    if (history.rounds.length <= MASK_AFTER_ROUNDS) return blocksOf(history.turns.flatMap((turn) => turn.entries));
    return history.entries.map(({ block, position }) =>
      position < recent && block.type === 'tool_result' ? mask(block) : block,
    );
  };
}

/** Whenever the history passes a fixed size, all but the last rounds become one line a call. */
export function digest(): Rule {
  let cut = { blocks: [] as Block[], turns: 0 };
  return (history) => {
    if (history.turns.length < cut.turns) cut = { blocks: [], turns: 0 };
    const current = [...cut.blocks, ...blocksOf(history.turns.slice(cut.turns).flatMap((turn) => turn.entries))];
    const folded = history.rounds.length - DIGEST_KEEPS_ROUNDS;
    if (folded <= 0 || tokensOf(current) - tokensOf(cut.blocks) <= DIGEST_AT_TOKENS) return current;
    const lines = history.rounds
      .slice(0, folded)
      .flatMap(({ calls }) =>
        calls.map((call) => `${labelOf(call.use.block)}: ${resultOf(call).failed ? 'failed' : 'done'}`),
      );
    const kept = withoutThinking(blocksOf(history.rounds.slice(folded).flatMap(entriesOf)));
    cut = {
      blocks: [...goalOf(history, folded), { type: 'text', text: lines.join('\n') }, ...kept],
      turns: history.turns.length,
    };
    return cut.blocks;
  };
}

/** Bills a rule with the client's markers: one after the system prompt, one at the end. */
export function senderFor(rule: Rule): Sender {
  let last: { at: number; model: string; blocks: Block[] } | undefined;
  return ({ at, model, cache, history, preambleTokens }) => {
    const blocks = rule(history);
    const warm = last?.model === model && at - last.at <= cache.lifetime.ms;
    const goesOn = last?.blocks.every((block, index) => blocks[index] === block) ?? true;
    const real = (tokens: number): number => Math.round(initialScale(model) * (preambleTokens + tokens));
    const cacheRead = warm ? real(goesOn ? tokensOf(last!.blocks) : 0) : 0;
    const written = { [cache.lifetime.billedAs]: real(tokensOf(blocks)) - cacheRead };
    last = { at, model, blocks };
    return { view: blocks, rewrote: !goesOn, bill: (output) => ({ ...NO_USAGE, ...written, cacheRead, output }) };
  };
}
