// What a checkpoint would look like if it were made now. The decision prices this, and `project` writes it out.
import { survives } from '../cost/cache.ts';
import { digestOf, type History, type ToolCall } from '../history/history.ts';
import { promptOf } from '../history/prompts.ts';
import { tokensIn } from '../history/tokens.ts';
import { isThinking } from '../history/wire.ts';
import { roundsPastHorizon } from '../projection/archive.ts';
import { EXPLANATION } from '../projection/head.ts';
import { choose, type Stretch, type Wishes } from '../projection/keep.ts';
import { keyOfStart, outlineOf } from '../projection/outline.ts';
import type { FoldRules } from '../projection/rules.ts';
import { fullPath } from '../projection/uses.ts';
import { budgetFor, TUNING } from '../strategy/tuning.ts';
import type { Draft, Sketch } from './draft.ts';
import type { Request } from './request.ts';

/** The newest round always stays verbatim, and the one before it does where both together are this small. */
const LAST_ACTION_TOKENS = 5000;
/** No horizon is nearer than this, so that the user's words stay in view at least as long as with any client. */
const LEAST_HORIZON_TOKENS = 367_000;
/** Sizes are estimates, and the horizon must not fall short. */
const HORIZON_MARGIN = 1.1;
/** Moving the horizon rewrites all that follows it. While that is cached, it waits until it frees this share. */
const LEAST_SHARE_ARCHIVED = 0.1;

/**
 * An agent that reads for a review or a diagnosis needs all of it at the end. It counts as reading once it has done
 * nothing else for `least` rounds, but not past `most`, since some agents never do anything else.
 */
const READING = { least: 4, most: 24 };

function onlyReads({ action }: ToolCall): boolean {
  return action.kind === 'command' ? action.effect === 'look' : ['read', 'search', 'fetch'].includes(action.kind);
}

/** The newest rounds, if the agent is reading in them. Otherwise 0. */
export function roundsOfReading({ rounds }: History): number {
  const recent = rounds.slice(-1 - READING.most);
  const count = recent.length - 1 - recent.findLastIndex(({ calls }) => calls.length === 0 || !calls.every(onlyReads));
  return count >= READING.least && count <= READING.most ? count : 0;
}

export function isMidLoop(history: History): boolean {
  return (history.rounds.at(-1)?.calls.length ?? 0) > 0;
}

export function foldableRounds({ history, policy }: Request): number {
  const { rounds, dialect } = history;
  const [before, last] = [rounds.at(-2), rounds.at(-1)];
  if (!before || !last) return 0;
  const reading = policy.strategy === 'auto' && policy.ceiling === null ? roundsOfReading(history) : 0;
  if (reading > 0) return rounds.length - reading;
  const keepsTwo =
    policy.strategy !== 'constant' &&
    rounds.length > 2 &&
    last.answers.length > 0 &&
    !promptOf(last.answers, dialect) &&
    before.tokens + last.tokens <= LAST_ACTION_TOKENS;
  return keepsTwo ? before.index : last.index;
}

/** Undefined for an agent that could not read back what is folded. */
export function rulesFor({ history, policy, envelope, project, savedFolder }: Request): FoldRules | undefined {
  const { reader } = envelope;
  if (!reader) return undefined;
  const usual = policy.strategy === 'constant' ? 'records' : 'calls';
  const rules = {
    depth: envelope.deepestFold ?? usual,
    neverFold: policy.neverFold,
    folder: savedFolder,
    project,
  } as const;
  return { ...rules, key: digestOf(JSON.stringify([rules, reader.tool])), reader, dialect: history.dialect };
}

function wishesOf({ request: { policy, project, windows, history }, state }: Draft): Wishes {
  // Where cuts come whether or not they pay, something that was let go would soon be fetched yet again.
  const lapses = policy.strategy === 'auto' && policy.ceiling === null;
  const staying = state.fetchedAgain.filter(
    ([, round]) => !lapses || round + TUNING.recentRounds >= history.rounds.length,
  );
  return {
    budget: budgetFor(policy, windows.compactsAt),
    pins: new Set(policy.pinnedFiles.map((path) => fullPath(path, project))),
    refetched: new Map(staying),
  };
}

function lastActionTokens({ request: { history }, layout: { tail } }: Draft, rounds: number): number {
  const from = history.rounds[rounds]?.from ?? history.turns.length;
  let total = 0;
  for (const { blocks, tokens } of tail.slice(tail.findLastIndex(({ turn }) => turn.index < from) + 1))
    total += blocks.reduce((sum, { entry }) => sum - (isThinking(entry.block) ? entry.tokens : 0), tokens);
  return total;
}

/** `confirmed` has the size of each file that the world could show. */
export function sketchOn(draft: Draft, stretch: Stretch, confirmed = new Map<string, number>()): Sketch {
  const { layout, sizes } = draft;
  const choice = choose(stretch, wishesOf(draft), confirmed);
  const outline = outlineOf(stretch, choice);
  const stable = layout.checkpoint?.head?.stable;
  const goesOn =
    stable && outline.stableRounds >= stable.rounds && keyOfStart(stretch, choice, stable.rounds) === stable.key;
  const added = choice.world.reduce((sum, path) => sum + (confirmed.get(path) ?? 0), tokensIn(EXPLANATION.length));
  return {
    stretch,
    choice,
    tokens: layout.opening.tokens + outline.tokens + added + lastActionTokens(draft, stretch.rounds),
    stableTokens: layout.opening.tokens + outline.stableTokens,
    startsWith: goesOn
      ? { key: stable.key, messages: layout.stableMessages }
      : { key: sizes.openingKey, messages: layout.opening.messages },
  };
}

export function sketchOf(draft: Draft, rules: FoldRules): Sketch {
  const { request, layout, sizes, state, footprint } = draft;
  const { history, windows } = request;
  const head = layout.checkpoint?.head;
  const rounds = Math.max(foldableRounds(request), head?.rounds ?? 0);
  const horizon = (Math.max(LEAST_HORIZON_TOKENS, windows.compactsAt) * HORIZON_MARGIN) / sizes.scale;
  const archived = rules.depth === 'results' ? 0 : roundsPastHorizon(history, horizon, rounds);
  const moved = sketchOn(draft, { history, rules, rounds, archived });
  if (!head || head.archived >= archived || !state.last || !survives(state.last.footprint, footprint, 'head'))
    return moved;
  const unmoved = sketchOn(draft, { history, rules, rounds, archived: head.archived });
  return unmoved.startsWith.key !== sizes.openingKey && moved.tokens > unmoved.tokens * (1 - LEAST_SHARE_ARCHIVED)
    ? unmoved
    : moved;
}
