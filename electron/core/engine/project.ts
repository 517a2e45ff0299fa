// Gives a request the new form that was decided on: a checkpoint, or the full history again.
import { randomUUID } from 'node:crypto';
import { compresses } from '../../../shared/strategies.ts';
import type { Proposal } from '../compression/compress.ts';
import type { Work } from '../work.ts';
import { factOf, rewritesForLastAction } from './compress.ts';
import type { Conversation } from './conversation.ts';
import { sketchFor, keptByCut, weighCut } from './decide.ts';
import { isMidLoop } from './head-builder.ts';
import type { Checkpoint, Fact } from './journal.ts';
import { type Draft, draftOf } from './draft.ts';
import { enrolled } from './trial.ts';

/** One refetch brings back several of the things that the model of need counts. Measured on recorded sessions. */
const REFETCHES_PER_NEED = 0.35;

export function* project(draft: Draft, conversation: Conversation): Work<Draft> {
  if (draft.decision.action === 'restore') return restored(draft, conversation);
  const { request, layout, state, sizes } = draft;
  const { heads } = conversation;
  const { reader } = request.envelope;
  if (draft.decision.action !== 'cut' || !reader || request.envelope.own?.moment === 'sent') return draft;

  const wanted = sketchFor(draft, conversation);
  const sketch =
    !wanted.base || heads.hasFilesOf(wanted.base) ? wanted : heads.sketches(request, layout, sizes.scale).anew;
  const cut = yield* heads.plan(request, sketch, reader, state.pins);
  // The decision rested on a guess at the checkpoint's size, so it is made again on the real one.
  const world = { tokens: cut.head.worldTokens, refetches: cut.selection.risk * REFETCHES_PER_NEED };
  const weighed = enrolled({
    ...weighCut(draft, conversation, sketch, { headTokens: cut.head.stableTokens, world }),
    world,
  });
  if (weighed.decision.action !== 'cut') return weighed;

  const startsWith = keptByCut(draft, sketch);
  const checkpoint = { ...newCheckpoint(draft, conversation), head: cut.head, startsWith, thinkingBefore: 0 };
  const proposals = rewritesForLastAction(draft, checkpoint, conversation);
  return { ...under(checkpoint, proposals, { ...weighed, files: [...draft.files, ...cut.saved] }, conversation), cut };
}

export function restored(draft: Draft, conversation: Conversation): Draft {
  const { history, policy } = draft.request;
  const { journal } = conversation;
  const plain = !compresses(policy.strategy);
  const rewrites = journal.rewritesWith(draft.facts);
  const firstRewrite = plain ? history.entries.find((entry) => rewrites.has(entry))?.position : undefined;
  const thinkingBefore = Math.min(journal.firstCutIn(history), (firstRewrite ?? history.entries.length) + 1);
  return under({ ...newCheckpoint(draft, conversation), plain, thinkingBefore }, [], draft, conversation);
}

function newCheckpoint(
  { request, footprint: { anchor } }: Draft,
  { ref }: Conversation,
): Omit<Checkpoint, 'thinkingBefore'> {
  const { history, at, policy } = request;
  return { id: randomUUID(), anchor, at, madeBy: ref, strategy: policy.strategy, midLoop: isMidLoop(history) };
}

function under(checkpoint: Checkpoint, proposals: Proposal[], draft: Draft, { journal, layouts }: Conversation): Draft {
  const { request, state, decision, footprint, compressedByRule, world, files, trial } = draft;
  const facts: Fact[] = [
    ...draft.facts,
    { kind: 'checkpoint', anchor: checkpoint.anchor, data: checkpoint },
    ...proposals.map((proposal) => factOf(proposal, checkpoint)),
  ];
  const layout = layouts.of(request.history, checkpoint, journal.rewritesWith(facts));
  return {
    ...draftOf(request, state, layout, decision, footprint.reach),
    compressedByRule,
    world,
    facts,
    files,
    trial,
  };
}
