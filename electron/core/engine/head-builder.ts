// Says what a checkpoint would look like now: first roughly, which is cheap enough for every call, then exactly.
import { digestOf, type History } from '../history/history.ts';
import { PAIR_TOKENS } from '../history/tokens.ts';
import { isThinking } from '../history/wire.ts';
import type { Work } from '../work.ts';
import type { Budget } from '../projection/eviction.ts';
import { type FoldRules, foldRound } from '../projection/fold.ts';
import { type Head, type HeadPlan, planHead } from '../projection/head.ts';
import type { PathOf } from '../projection/record.ts';
import { type Pin, pinsInForce } from '../projection/refetch.ts';
import { divideFile, divideOutput } from '../projection/sources.ts';
import { World } from '../projection/world.ts';
import { FIXED_WORLD, tuningFor } from '../strategy/tuning.ts';
import type { Layout } from './layout.ts';
import type { Request } from './request.ts';
import type { Reader } from '../history/dialect.ts';
import { promptOf } from '../history/prompts.ts';

/** The newest round always stays verbatim, and the one before it does where both together are this small. */
const LAST_ACTION = { rounds: 2, tokens: 5000 };
/** Pinned files may fill this share of the window. */
const PINNED_SHARE = 0.4;

export function isMidLoop(history: History): boolean {
  return (history.rounds.at(-1)?.calls.length ?? 0) > 0;
}

/** The number of rounds that a checkpoint made now would fold. */
export function foldableRounds({ history: { rounds, dialect }, policy }: Request): number {
  const [before, last] = [rounds.at(-2), rounds.at(-1)];
  if (!before || !last) return 0;
  const keepsTwo =
    policy.strategy !== 'constant' &&
    rounds.length > 2 &&
    !promptOf(last.answers, dialect) &&
    before.tokens + last.tokens <= LAST_ACTION.tokens;
  return keepsTwo ? before.index : last.index;
}

function settledRounds({ history }: Request): number {
  return Math.max(0, history.rounds.length + 1 - LAST_ACTION.rounds);
}

function budgetFor({ policy, windows, lifetime }: Request): Budget {
  const { worth, world } = tuningFor(policy.level, lifetime);
  const pinned = policy.worldBudget?.adaptive === false ? 0 : windows.compactsAt * PINNED_SHARE;
  if (policy.worldBudget) return { worth, pinned, least: policy.worldBudget.tokens, most: policy.worldBudget.tokens };
  const { least, most } = policy.strategy === 'auto' ? world : FIXED_WORLD;
  // Under a low ceiling the world must leave room to work.
  const room = (policy.ceiling ?? Number.POSITIVE_INFINITY) / 4;
  return { worth, pinned, least: Math.min(least, room), most: Math.min(most, room) };
}

export class HeadBuilder {
  readonly pathOf: PathOf;
  #world: World | undefined;
  #released = false;
  #rules: (FoldRules & { source: string }) | undefined;

  constructor(pathOf: PathOf) {
    this.pathOf = pathOf;
  }

  #rulesFor({ history: { dialect }, policy: { neverFold }, envelope: { safeguarded, reader } }: Request): FoldRules {
    const source = JSON.stringify([neverFold, safeguarded, reader?.tool]);
    if (this.#rules?.source !== source)
      this.#rules = {
        source,
        key: digestOf(source + this.pathOf('')),
        neverFold,
        safeguarded,
        pathOf: this.pathOf,
        dialect,
      };
    return this.#rules;
  }

  /** The head whose stable part a new one continues. `constant` has no cache to keep, and a record in one piece is smaller. */
  baseFor(request: Request, layout: Layout): Head | undefined {
    const head = layout.checkpoint?.head;
    return request.policy.strategy !== 'constant' && head?.rulesKey === this.#rulesFor(request).key ? head : undefined;
  }

  /** Estimated tokens of the stable part, the opening included, and of the last action. */
  measure(request: Request, layout: Layout, rounds: number): { stable: number; lastAction: number } {
    const { history } = request;
    const rules = this.#rulesFor(request);
    const base = this.baseFor(request, layout);
    let stable = layout.stableTokens - (base ? 0 : (layout.checkpoint?.head?.stableTokens ?? 0)) + PAIR_TOKENS;
    for (const round of history.rounds.slice(base?.rounds ?? 0, rounds)) {
      const folded = foldRound(round, rules);
      stable += folded.tokens + (folded.answers.length > 0 ? 2 * PAIR_TOKENS : 0);
    }
    const from = history.rounds[rounds]?.from ?? history.turns.length;
    let lastAction = 0;
    for (const { blocks, tokens } of layout.tail.slice(
      layout.tail.findLastIndex(({ turn }) => turn.index < from) + 1,
    )) {
      lastAction += blocks.reduce((sum, { entry }) => sum - (isThinking(entry.block) ? entry.tokens : 0), tokens);
    }
    return { stable, lastAction };
  }

  *plan(request: Request, layout: Layout, rounds: number, reader: Reader, pins: readonly Pin[]): Work<HeadPlan> {
    const { history, policy } = request;
    const world = this.#worldFor(request, rounds);
    // Held apart, so that nothing that runs in a pause can advance it.
    this.#world = undefined;
    yield* this.#advance(world, request, rounds, () => true);
    const plan = yield* planHead({
      history,
      world,
      base: this.baseFor(request, layout),
      rules: this.#rulesFor(request),
      reader,
      budget: budgetFor(request),
      pins: pinsInForce(pins, policy.pinnedFiles, world, policy.strategy === 'auto' && policy.ceiling === null),
      changedOnDisk: request.changedOnDisk,
      refreshFile: policy.refreshFile,
    });
    this.#world = world;
    return plan;
  }

  /** Takes in all that the next call's checkpoint is sure to fold, while the reply is awaited. */
  *catchUp(request: Request, evenIfReleased: boolean): Work<void> {
    if (this.#released && !evenIfReleased) return;
    const rounds = settledRounds(request);
    const world = this.#worldFor(request, rounds);
    const before = world.rounds;
    const isCurrent = (): boolean => this.#world === world && world.rounds <= rounds;
    yield* this.#advance(world, request, rounds, isCurrent);
    const files = [...world.files.values()].filter(({ touched }) => touched >= before);
    for (const each of [...files, ...[...world.outputs.values()].filter(({ round }) => round >= before)]) {
      if (!isCurrent()) return;
      if ('runs' in each) divideFile(each);
      else divideOutput(each);
      yield;
    }
  }

  /** The world before the newest round. */
  settledWorld(request: Request): World {
    const rounds = settledRounds(request);
    const world = this.#worldFor(request, rounds);
    world.advance(request.history, rounds);
    return world;
  }

  /** Frees the world, which is most of a conversation's memory. It is made again, the same, when next needed. */
  release(): void {
    this.#world = undefined;
    this.#released = true;
  }

  /** One that can be advanced to that round. */
  #worldFor({ history, project }: Request, rounds: number): World {
    if (!this.#world?.leadsTo(history, rounds)) this.#world = new World(project);
    this.#released = false;
    return this.#world;
  }

  *#advance(world: World, request: Request, rounds: number, isWanted: () => boolean): Work<void> {
    const { history } = request;
    while (world.rounds < rounds && isWanted() && world.leadsTo(history, rounds)) {
      const round = history.rounds[world.rounds];
      if (!round) return;
      world.advance(history, round.index + 1);
      foldRound(round, this.#rulesFor(request));
      yield;
    }
  }
}
