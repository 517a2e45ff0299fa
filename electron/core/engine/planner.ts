// Decides the form of each request in one conversation, and stores that decision before the request leaves.
import { randomUUID } from 'node:crypto';
import { type Decision, MAIN_CONVERSATION } from '../../../shared/calls.ts';
import { compresses } from '../../../shared/strategies.ts';
import type { Proposal } from '../compression/compress.ts';
import { anchorAt, holds } from '../history/history.ts';
import type { SavedFile } from '../history/outcome.ts';
import type { Work } from '../work.ts';
import type { HeadPlan } from '../projection/head.ts';
import { decide, hold, pass } from '../strategy/decide.ts';
import type { Reach } from '../strategy/lifetime.ts';
import { type Cutter, foldableRounds, isMidLoop } from './cutter.ts';
import { factOf, rewritesForLastAction, rewritesForNewBlocks } from './first-send.ts';
import type { Checkpoint, Fact, Forms } from './forms.ts';
import { type Layout, Typesetter } from './layout.ts';
import type { ConversationMemory, ConversationRef } from './memory.ts';
import type { Plan, Request } from './plan.ts';
import { Scales } from './scales.ts';
import { mayExtendCache, prospectOf, reachFor, situationOf } from './situation.ts';
import { TALLY_NOTE, type Tally } from './tally.ts';

/** One refetch brings back several of the things that the model of need counts. Measured on recorded sessions. */
const REFETCHES_PER_NEED = 0.35;

export class Planner {
  readonly #ref: ConversationRef;
  readonly #memory: ConversationMemory;
  readonly #forms: Forms;
  readonly #tally: Tally;
  readonly #typesetter: Typesetter;
  readonly #cutter: Cutter;

  constructor(ref: ConversationRef, memory: ConversationMemory, forms: Forms, tally: Tally, cutter: Cutter) {
    this.#ref = ref;
    this.#memory = memory;
    this.#forms = forms;
    this.#tally = tally;
    this.#typesetter = new Typesetter(forms);
    this.#cutter = cutter;
  }

  /** The form already in force, with nothing new decided or stored. */
  unchanged(request: Request, decision: Decision): Plan {
    const scales = new Scales(request, this.#tally);
    const reach = mayExtendCache(request) ? (this.#tally.last?.footprint.reach ?? 'none') : 'none';
    return this.#planOf(
      request,
      this.#typesetter.layOut(request.history, this.#checkpointFor(request)),
      decision,
      reach,
      scales,
    );
  }

  /** Throws where something cannot be stored; `unchanged` then still works. */
  *plan(request: Request): Work<Plan> {
    if (request.kind !== 'turn' || request.envelope.continues) {
      return this.unchanged(
        request,
        pass('follows-conversation', 'Sent in the form that its conversation already has.'),
      );
    }
    const checkpoint = this.#checkpointFor(request);
    const proposals = rewritesForNewBlocks(request, checkpoint, this.#forms, this.#cutter.pathOf);
    this.#commit(request, [], proposals, checkpoint);
    this.#forms.markForwarded(anchorAt(request.history));

    const scales = new Scales(request, this.#tally);
    const layout = this.#typesetter.layOut(request.history, checkpoint);
    const held = this.#planOf(request, layout, hold('undecided', ''), reachFor(request, scales, this.#tally), scales);
    for (const [rule, tokens] of proposals.flatMap(({ rewrite }) => Object.entries(rewrite.rules))) {
      held.compressedByRule[rule] = (held.compressedByRule[rule] ?? 0) + tokens;
    }
    return yield* this.#decide(held, scales);
  }

  *#decide(held: Plan, scales: Scales): Work<Plan> {
    const { request, layout } = held;
    const tally = this.#tally;
    const rounds = foldableRounds(request);
    const standing = { isSubagent: this.#ref.conversationId !== MAIN_CONVERSATION, orphaned: this.#isOrphaned(layout) };
    const situation = situationOf(held, rounds, scales, tally, standing);
    const base = this.#cutter.baseFor(request, layout);
    const startsWith = base || !layout.checkpoint?.head ? held.startsWith : this.#opening(request, scales);
    const sizes = this.#cutter.measure(request, layout, rounds);
    const weigh = (stableTokens: number): { decision: Decision; rent: number } => {
      const tokens = stableTokens + tally.world.tokens + sizes.lastAction;
      const prospect = prospectOf(
        held,
        { form: '', stableKey: '', stableTokens, tokens },
        startsWith.key,
        tally.world.refetches,
        scales,
        tally,
      );
      return { decision: decide(situation, prospect), rent: Math.max(0, prospect.savingPerCall) };
    };

    const rough = weigh(sizes.stable);
    if (rough.decision.action === 'restore') return this.#restore(held, rough.decision, scales);
    const { reader } = request.envelope;
    if (rough.decision.action !== 'cut' || !reader) return { ...held, ...rough };

    const cut = yield* this.#cutter.plan(request, layout, rounds, reader, tally.pins);
    tally.world = {
      tokens: cut.head.worldTokens,
      refetches: cut.selection.risk * REFETCHES_PER_NEED,
    };
    const openingTokens = layout.stableTokens - (layout.checkpoint?.head?.stableTokens ?? 0);
    const exact = weigh(openingTokens + cut.head.stableTokens);
    return exact.decision.action === 'cut'
      ? yield* this.#cut(held, cut, startsWith, exact.decision, scales)
      : { ...held, ...exact };
  }

  *#cut(held: Plan, cut: HeadPlan, startsWith: Plan['startsWith'], decision: Decision, scales: Scales): Work<Plan> {
    const { request } = held;
    for (const file of cut.saved) {
      yield;
      this.#save(file);
    }
    const checkpoint = { ...this.#newCheckpoint(request), head: cut.head, startsWith, thinkingBefore: 0 };
    const proposals = rewritesForLastAction(request, checkpoint, this.#forms, this.#cutter.pathOf);
    return { ...this.#adopt(held, checkpoint, proposals, decision, scales), cut };
  }

  #restore(held: Plan, decision: Decision, scales: Scales): Plan {
    const { history, policy } = held.request;
    const plain = !compresses(policy.strategy);
    const firstRewrite = plain ? history.entries.find((entry) => this.#forms.hasRewrite(entry))?.position : undefined;
    const thinkingBefore = Math.min(this.#forms.firstCutIn(history), (firstRewrite ?? history.entries.length) + 1);
    const checkpoint = { ...this.#newCheckpoint(held.request), plain, thinkingBefore };
    return this.#adopt(held, checkpoint, [], decision, scales);
  }

  #adopt(held: Plan, checkpoint: Checkpoint, proposals: Proposal[], decision: Decision, scales: Scales): Plan {
    const { request, footprint, compressedByRule } = held;
    this.#commit(request, [{ kind: 'checkpoint', anchor: checkpoint.anchor, data: checkpoint }], proposals, checkpoint);
    const layout = this.#typesetter.layOut(request.history, checkpoint);
    return { ...this.#planOf(request, layout, decision, footprint.reach, scales), compressedByRule };
  }

  #newCheckpoint({ history, at, policy }: Request): Omit<Checkpoint, 'thinkingBefore'> {
    return {
      id: randomUUID(),
      anchor: anchorAt(history),
      at,
      madeBy: this.#ref,
      strategy: policy.strategy,
      midLoop: isMidLoop(history),
    };
  }

  /** Files first: a stored form must never name one that is not there. */
  #commit(request: Request, facts: Fact[], proposals: Proposal[], checkpoint: Checkpoint | undefined): void {
    for (const file of proposals.flatMap((proposal) => proposal.saved)) this.#save(file);
    this.#forms.commit([...facts, ...proposals.map((proposal) => factOf(proposal, checkpoint))]);
    for (const { entry } of proposals) this.#typesetter.forget(request.history.turns[entry.message]);
  }

  #save({ name, text }: SavedFile): void {
    this.#memory.save(this.#ref.sessionId, name, text);
  }

  #checkpointFor({ history, kind }: Request): Checkpoint | undefined {
    // A compaction leaves out the newest round, and so can stop short of the checkpoint that it should reuse.
    const last = kind === 'turn' ? undefined : this.#forms.checkpointById(this.#tally.last?.footprint.form ?? '');
    const fits = last?.head && holds(history, last.head.boundary) && history.rounds.length > last.head.rounds;
    return fits && kind === 'compaction' ? last : this.#forms.checkpointFor(history);
  }

  /** A fork's inherited checkpoint names files of its parent's, which go when that session is deleted. */
  #isOrphaned({ checkpoint }: Layout): boolean {
    if (!checkpoint?.head || checkpoint.madeBy.sessionId === this.#ref.sessionId) return false;
    return this.#memory.readNote(checkpoint.madeBy, TALLY_NOTE) === undefined;
  }

  #opening({ history }: Request, scales: Scales): Plan['startsWith'] {
    return { key: scales.openingKey, messages: history.rounds[0]?.from ?? history.turns.length };
  }

  #planOf(request: Request, layout: Layout, decision: Decision, reach: Reach, scales: Scales): Plan {
    const footprint = scales.footprint(scales.shapeOf(layout), reach);
    // Until a checkpoint has been answered, the cache holds only the part that it took over.
    const takenOver =
      this.#tally.last?.footprint.form !== layout.form && layout.checkpoint?.anchor === footprint.anchor
        ? layout.checkpoint.startsWith
        : undefined;
    const startsWith = takenOver ?? { key: footprint.stableKey, messages: layout.stableMessages };
    return { request, layout, decision, footprint, startsWith, compressedByRule: {}, rent: 0 };
  }
}
