// Says what a checkpoint would look like now: first roughly, which is cheap enough for every call, then exactly.
import { digestOf, type History } from '../history/history.ts';
import { type Ages, agesOf } from '../projection/ages.ts';
import { foldedTokens } from '../projection/stable-head.ts';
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

/** The interactive client compacts at this size, so going direct nothing older would be in view. */
const LEAST_HORIZON_TOKENS = 367_000;
/** Sizes are estimates, and the horizon must not fall short. */
const HORIZON_MARGIN = 1.1;

/** The shape of the checkpoint that would be made now. Sizes are estimates, the stable part's with the opening. */
export interface Sketch {
  rounds: number;
  ages: Ages;
  /** The head whose stable part it continues. */
  base: Head | undefined;
  stableTokens: number;
  lastActionTokens: number;
}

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

function budgetFor({ policy, windows, lifetime, rates }: Request): Budget {
  const { worth, world } = tuningFor(policy.level, lifetime, rates.at(0));
  const pinned = policy.worldBudget?.adaptive === false ? 0 : windows.compactsAt * PINNED_SHARE;
  if (policy.worldBudget) return { worth, pinned, least: policy.worldBudget.tokens, most: policy.worldBudget.tokens };
  const { least, most } = policy.strategy === 'auto' ? world : FIXED_WORLD;
  // Under a low ceiling the world must leave room to work.
  const room = (policy.ceiling ?? Number.POSITIVE_INFINITY) / 4;
  return { worth, pinned, least: Math.min(least, room), most: Math.min(most, room) };
}

export class HeadBuilder {
  readonly pathOf: PathOf;
  readonly #isSaved: (name: string) => boolean;
  #world: World | undefined;
  #released = false;
  #rules: (FoldRules & { source: string }) | undefined;

  constructor(pathOf: PathOf, exists: (path: string) => boolean) {
    this.pathOf = pathOf;
    this.#isSaved = (name) => exists(pathOf(name));
  }

  /** With its closing slash. */
  get savedFolder(): string {
    return this.pathOf('x').slice(0, -1);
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

  /** Whether this head was made with no safety check in mind, and one now reads the request. */
  hidesCalls(request: Request, head: Head | undefined): boolean {
    if (!head || !request.envelope.safeguarded) return false;
    return !(head.safeguarded ?? head.rulesKey === this.#rulesFor(request).key);
  }

  /** The checkpoint written anew and, where it can be, as a continuation of the one in force. */
  sketches(request: Request, layout: Layout, scale: number): { anew: Sketch; continued: Sketch | undefined } {
    const { history, windows, policy } = request;
    const rules = this.#rulesFor(request);
    const head = layout.checkpoint?.head;
    const rounds = Math.max(foldableRounds(request), head?.rounds ?? 0);
    const ages = agesOf(history, (Math.max(LEAST_HORIZON_TOKENS, windows.compactsAt) * HORIZON_MARGIN) / scale, rounds);
    const lastActionTokens = this.#lastActionTokens(request, layout, rounds);
    const sketchOn = (base: Head | undefined): Sketch => {
      const kept = layout.stableTokens - (base ? 0 : (head?.stableTokens ?? 0));
      const added = foldedTokens({ history, from: base?.rounds ?? 0, to: rounds, ages, rules });
      return { rounds, ages, base, stableTokens: kept + added, lastActionTokens };
    };
    // `constant` has no cache to keep, and a head of release 0.1 was folded by other rules.
    const continues = policy.strategy !== 'constant' && head?.rulesKey === rules.key && head.files;
    return { anew: sketchOn(undefined), continued: continues ? sketchOn(head) : undefined };
  }

  /** Whether every file that a head's stable part names is still there. */
  hasFilesOf(head: Head): boolean {
    return head.files?.every(this.#isSaved) ?? false;
  }

  #lastActionTokens({ history }: Request, layout: Layout, rounds: number): number {
    const from = history.rounds[rounds]?.from ?? history.turns.length;
    let lastAction = 0;
    for (const { blocks, tokens } of layout.tail.slice(
      layout.tail.findLastIndex(({ turn }) => turn.index < from) + 1,
    )) {
      lastAction += blocks.reduce((sum, { entry }) => sum - (isThinking(entry.block) ? entry.tokens : 0), tokens);
    }
    return lastAction;
  }

  *plan(request: Request, { rounds, ages, base }: Sketch, reader: Reader, pins: readonly Pin[]): Work<HeadPlan> {
    const { history, policy } = request;
    const world = this.#worldFor(request, rounds);
    // Held apart, so that nothing that runs in a pause can advance it.
    this.#world = undefined;
    yield* this.#advance(world, request, rounds, () => true);
    const draft = yield* planHead({
      history,
      world,
      ages,
      base,
      isSaved: this.#isSaved,
      rules: this.#rulesFor(request),
      reader,
      budget: budgetFor(request),
      pins: pinsInForce(pins, policy.pinnedFiles, world, policy.strategy === 'auto' && policy.ceiling === null),
      compareWithDisk: request.compareWithDisk,
      refreshFile: policy.refreshFile,
    });
    this.#world = world;
    return draft;
  }

  /** Takes in all that the next call's checkpoint is sure to fold, while the reply is awaited. */
  *catchUp(request: Request, evenIfReleased: boolean): Work<void> {
    if (this.#released && !evenIfReleased) return;
    const rounds = settledRounds(request);
    const world = this.#worldFor(request, rounds);
    const before = world.rounds;
    const isCurrent = (): boolean => this.#world === world && world.rounds <= rounds;
    yield* this.#advance(world, request, rounds, isCurrent);
    const files = [...world.files.states.values()].filter(({ touched }) => touched >= before);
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
