// Gives a request the new form that was decided on: a checkpoint, or the full history again.
import { randomUUID } from 'node:crypto';
import { compresses } from '../../../shared/strategies.ts';
import type { Proposal } from '../compression/compress.ts';
import type { Work } from '../work.ts';
import { factOf, rewritesForLastAction } from './compress.ts';
import type { Conversation } from './conversation.ts';
import { draftFor, keptByCut, weighCut } from './decide.ts';
import { isMidLoop } from './head-builder.ts';
import type { Checkpoint, Fact } from './journal.ts';
import { type Plan, planOf } from './plan.ts';
import { enrolled } from './trial.ts';

/** One refetch brings back several of the things that the model of need counts. Measured on recorded sessions. */
const REFETCHES_PER_NEED = 0.35;

export function* project(plan: Plan, conversation: Conversation): Work<Plan> {
  if (plan.decision.action === 'restore') return restored(plan, conversation);
  const { request, layout, state, sizes } = plan;
  const { heads } = conversation;
  const { reader } = request.envelope;
  if (plan.decision.action !== 'cut' || !reader || request.envelope.own?.moment === 'sent') return plan;

  const wanted = draftFor(plan, conversation);
  const draft =
    !wanted.base || heads.hasFilesOf(wanted.base) ? wanted : heads.drafts(request, layout, sizes.scale).anew;
  const cut = yield* heads.plan(request, draft, reader, state.pins);
  // The decision rested on a guess at the checkpoint's size, so it is made again on the real one.
  const world = { tokens: cut.head.worldTokens, refetches: cut.selection.risk * REFETCHES_PER_NEED };
  const weighed = enrolled({
    ...weighCut(plan, conversation, draft, { headTokens: cut.head.stableTokens, world }),
    world,
  });
  if (weighed.decision.action !== 'cut') return weighed;

  const startsWith = keptByCut(plan, draft);
  const checkpoint = { ...newCheckpoint(plan, conversation), head: cut.head, startsWith, thinkingBefore: 0 };
  const proposals = rewritesForLastAction(plan, checkpoint, conversation);
  return { ...under(checkpoint, proposals, { ...weighed, files: [...plan.files, ...cut.saved] }, conversation), cut };
}

export function restored(plan: Plan, conversation: Conversation): Plan {
  const { history, policy } = plan.request;
  const { journal } = conversation;
  const plain = !compresses(policy.strategy);
  const rewrites = journal.rewritesWith(plan.facts);
  const firstRewrite = plain ? history.entries.find((entry) => rewrites.has(entry))?.position : undefined;
  const thinkingBefore = Math.min(journal.firstCutIn(history), (firstRewrite ?? history.entries.length) + 1);
  return under({ ...newCheckpoint(plan, conversation), plain, thinkingBefore }, [], plan, conversation);
}

function newCheckpoint(
  { request, footprint: { anchor } }: Plan,
  { ref }: Conversation,
): Omit<Checkpoint, 'thinkingBefore'> {
  const { history, at, policy } = request;
  return { id: randomUUID(), anchor, at, madeBy: ref, strategy: policy.strategy, midLoop: isMidLoop(history) };
}

function under(checkpoint: Checkpoint, proposals: Proposal[], plan: Plan, { journal, layouts }: Conversation): Plan {
  const { request, state, decision, footprint, compressedByRule, world, files, trial } = plan;
  const facts: Fact[] = [
    ...plan.facts,
    { kind: 'checkpoint', anchor: checkpoint.anchor, data: checkpoint },
    ...proposals.map((proposal) => factOf(proposal, checkpoint)),
  ];
  const layout = layouts.of(request.history, checkpoint, journal.rewritesWith(facts));
  return { ...planOf(request, state, layout, decision, footprint.reach), compressedByRule, world, facts, files, trial };
}
