// What a checkpoint would look like if it were made now. The decision prices this, and `project` writes it out.
import { survives } from '../cost/cache.ts';
import type { Reader } from '../history/dialect.ts';
import { digestOf, type History } from '../history/history.ts';
import { promptOf } from '../history/prompts.ts';
import { tokensIn } from '../history/tokens.ts';
import { isThinking } from '../history/wire.ts';
import { roundsPastHorizon } from '../projection/archive.ts';
import { EXPLANATION } from '../projection/head.ts';
import { type Choice, choose, type Stretch, type Wishes } from '../projection/keep.ts';
import { keyOfStart, type Outline, outlineOf } from '../projection/outline.ts';
import type { FoldRules } from '../projection/rules.ts';
import { fullPath } from '../projection/uses.ts';
import { budgetFor } from '../strategy/tuning.ts';
import type { Draft } from './draft.ts';
import type { Request } from './request.ts';

/** The newest round always stays verbatim, and the one before it does where both together are this small. */
const LAST_ACTION_TOKENS = 5000;
/** No horizon is nearer than this, so that the user's words stay in view at least as long as with any client. */
const LEAST_HORIZON_TOKENS = 367_000;
/** Sizes are estimates, and the horizon must not fall short. */
const HORIZON_MARGIN = 1.1;
/** Moving the horizon rewrites all that follows it. While that is cached, it waits until it frees this share. */
const LEAST_SHARE_ARCHIVED = 0.3;

export interface Sketch {
  stretch: Stretch;
  wishes: Wishes;
  choice: Choice;
  outline: Outline;
  /** Estimates of all the messages, and of the part of them that the checkpoint after this one should keep. */
  tokens: number;
  stableTokens: number;
  /** The start of the request as it is now that the checkpoint would leave alone. */
  startsWith: Draft['startsWith'];
}

export function isMidLoop(history: History): boolean {
  return (history.rounds.at(-1)?.calls.length ?? 0) > 0;
}

function foldableRounds({ history: { rounds, dialect }, policy }: Request): number {
  const [before, last] = [rounds.at(-2), rounds.at(-1)];
  if (!before || !last) return 0;
  const keepsTwo =
    policy.strategy !== 'constant' &&
    rounds.length > 2 &&
    last.answers.length > 0 &&
    !promptOf(last.answers, dialect) &&
    before.tokens + last.tokens <= LAST_ACTION_TOKENS;
  return keepsTwo ? before.index : last.index;
}

export function rulesFor({ history, policy, envelope, project, savedFolder }: Request, reader: Reader): FoldRules {
  const usual = policy.strategy === 'constant' ? 'everything' : 'calls';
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
  const staying = state.fetchedAgain.filter(({ until }) => !lapses || until >= history.rounds.length);
  return {
    budget: budgetFor(policy, windows.compactsAt),
    pins: new Set(policy.pinnedFiles.map((path) => fullPath(path, project))),
    refetched: new Set(staying.map(({ subject }) => subject)),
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
  const wishes = wishesOf(draft);
  const choice = choose(stretch, wishes, confirmed);
  const outline = outlineOf(stretch, choice);
  const stable = layout.checkpoint?.head?.stable;
  const goesOn =
    stable && outline.stableRounds >= stable.rounds && keyOfStart(stretch, choice, stable.rounds) === stable.key;
  const added = choice.world.reduce((sum, path) => sum + (confirmed.get(path) ?? 0), tokensIn(EXPLANATION.length));
  return {
    stretch,
    wishes,
    choice,
    outline,
    tokens: layout.opening.tokens + outline.tokens + added + lastActionTokens(draft, stretch.rounds),
    stableTokens: layout.opening.tokens + outline.stableTokens,
    startsWith: goesOn
      ? { key: stable.key, messages: layout.stableMessages }
      : { key: sizes.openingKey, messages: layout.opening.messages },
  };
}

export function sketchOf(draft: Draft, reader: Reader): Sketch {
  const { request, layout, sizes, state, footprint } = draft;
  const { history, windows } = request;
  const head = layout.checkpoint?.head;
  const rules = rulesFor(request, reader);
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
