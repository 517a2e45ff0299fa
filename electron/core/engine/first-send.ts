// Settles the form of blocks before they are first sent under a checkpoint, or for the first time at all.
import { compresses } from '../../../shared/strategies.ts';
import { compressRound, followsShortenedRead, type Proposal, type View } from '../compression/compress.ts';
import type { Entry, Round } from '../history/history.ts';
import { textOf } from '../history/wire.ts';
import { contentFor, isStub } from '../projection/put-back.ts';
import type { PathOf } from '../projection/record.ts';
import { World } from '../projection/world.ts';
import { type Checkpoint, type Fact, FIRST_FORM, type Forms } from './forms.ts';
import type { Request } from './plan.ts';

function proposalsFor(
  round: Round,
  request: Request,
  checkpoint: Checkpoint | undefined,
  forms: Forms,
  pathOf: PathOf,
  wanted: (entry: Entry) => boolean,
): Proposal[] {
  const { history, policy, envelope } = request;
  const foldedRounds = checkpoint?.head?.rounds ?? 0;
  const view: View = {
    dialect: history.dialect,
    rounds: history.rounds.slice(0, round.index + 1),
    folded: foldedRounds,
    wasRewritten: (entry, rule) => forms.hasRewrite(entry, rule),
    pathOf,
    exempt: policy.neverFold,
  };
  // Stubs are rare, and a world of their own keeps the shared one where the next checkpoint needs it.
  const world = new World(request.project);
  const putBack = round.calls.flatMap((call): Proposal[] => {
    if (!call.result || !wanted(call.result) || !isStub(call)) return [];
    const hiddenRounds = followsShortenedRead(call, view) ? round.index : foldedRounds;
    if (hiddenRounds === 0) return [];
    world.advance(history, round.index);
    const text = contentFor(call, world, hiddenRounds);
    if (text === undefined) return [];
    const rewrite = {
      text,
      rules: {},
      label: history.dialect.labelOf(call.use.block),
      before: textOf(call.result.block),
    };
    return [{ entry: call.result, rewrite, saved: [], leans: true }];
  });
  if (!compresses(policy.strategy) || !envelope.reader) return putBack;
  return [
    ...putBack,
    ...compressRound(round, view, (entry) => wanted(entry) && !putBack.some((stub) => stub.entry === entry)),
  ];
}

/** Only what follows the last reply can be new, and of that only what no earlier request has carried. */
export function rewritesForNewBlocks(
  request: Request,
  checkpoint: Checkpoint | undefined,
  forms: Forms,
  pathOf: PathOf,
): Proposal[] {
  const round = request.history.rounds.at(-1);
  if (!round) return [];
  const added = round.answers.flatMap((turn) => turn.entries);
  const carried = added.findLastIndex(({ anchor }) => forms.wasForwarded(anchor) || anchor === checkpoint?.anchor);
  const fresh = new Set(added.slice(carried + 1).filter((entry) => !forms.rewriteOf(entry, checkpoint)));
  return fresh.size > 0 ? proposalsFor(round, request, checkpoint, forms, pathOf, (entry) => fresh.has(entry)) : [];
}

/** A new checkpoint takes away what some rewrites pointed at, and what some stubs did. */
export function rewritesForLastAction(
  request: Request,
  checkpoint: Checkpoint,
  forms: Forms,
  pathOf: PathOf,
): Proposal[] {
  return request.history.rounds.slice(checkpoint.head?.rounds).flatMap((round) => {
    const stubs = new Set(round.calls.filter(isStub).map(({ result }) => result));
    const wanted = (entry: Entry): boolean =>
      !forms.rewriteOf(entry, checkpoint) && (stubs.has(entry) || forms.hasRewrite(entry));
    return proposalsFor(round, request, checkpoint, forms, pathOf, wanted).map((proposal) => ({
      ...proposal,
      leans: true,
    }));
  });
}

export function factOf({ entry, rewrite, leans }: Proposal, checkpoint: Checkpoint | undefined): Fact {
  return {
    kind: 'rewrite',
    anchor: entry.anchor,
    data: { ...rewrite, form: leans ? (checkpoint?.id ?? FIRST_FORM) : undefined },
  };
}
