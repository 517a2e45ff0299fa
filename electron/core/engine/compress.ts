// Settles the form of blocks before they are first sent under a checkpoint, or for the first time at all.
import type { Decision } from '../../../shared/calls.ts';
import { compresses } from '../../../shared/strategies.ts';
import { compressRound, followsShortenedRead, type Proposal, type View } from '../compression/compress.ts';
import type { Entry, Round, ToolCall } from '../history/history.ts';
import { textOf } from '../history/wire.ts';
import { isFolded } from '../projection/in-view.ts';
import { isUnchangedAnswer, putBack } from '../projection/put-back.ts';
import { hold, pass } from '../strategy/decide.ts';
import { type Conversation, checkpointInForce } from './conversation.ts';
import { type Checkpoint, type Fact, FIRST_FORM, type Rewrites } from './journal.ts';
import { type Draft, draftOf } from './draft.ts';
import { extensionFor, extensionInForce } from './extension.ts';
import { followsConversation, type Request } from './request.ts';

const FOLLOWS = pass('follows-conversation', 'Sent in the form that its conversation already has.');
const UNDECIDED = hold('undecided', '');

/** The request in the form already in force, with its new blocks compressed. */
export function compress(request: Request, conversation: Conversation): Draft {
  if (followsConversation(request)) return unchanged(request, conversation, FOLLOWS);
  const { journal, layouts, state } = conversation;
  const checkpoint = checkpointInForce(conversation, request);
  const proposals = rewritesForNewBlocks(request, checkpoint, conversation);
  const facts = proposals.map((proposal) => factOf(proposal, checkpoint));
  const layout = layouts.of(request.history, checkpoint, journal.rewritesWith(facts));
  const compressedByRule: Record<string, number> = {};
  for (const [rule, tokens] of proposals.flatMap(({ rewrite }) => Object.entries(rewrite.rules)))
    compressedByRule[rule] = (compressedByRule[rule] ?? 0) + tokens;
  return { ...draftOf(request, state, layout, UNDECIDED, extensionFor(request, state)), compressedByRule, facts };
}

/** The same with nothing new. */
export function unchanged(request: Request, conversation: Conversation, decision: Decision): Draft {
  const { journal, layouts, state } = conversation;
  const layout = layouts.of(request.history, checkpointInForce(conversation, request), journal.rewritesWith([]));
  return draftOf(request, state, layout, decision, extensionInForce(request, state));
}

function proposalsFor(
  round: Round,
  request: Request,
  checkpoint: Checkpoint | undefined,
  rewrites: Rewrites,
  wanted: (entry: Entry) => boolean,
): Proposal[] {
  const { history, policy, envelope } = request;
  const foldedRounds = checkpoint?.head?.rounds ?? 0;
  const view: View = {
    dialect: history.dialect,
    rounds: history.rounds.slice(0, round.index + 1),
    folded: foldedRounds,
    wasRewritten: (entry, rule) => rewrites.has(entry, rule),
    exempt: policy.neverFold,
  };
  const restored = round.calls.flatMap((call): Proposal[] => {
    if (!call.result || !wanted(call.result) || !isUnchangedAnswer(call)) return [];
    const isHidden = (read: ToolCall, index: number): boolean =>
      isFolded(read, index, checkpoint?.head) || followsShortenedRead(call, view);
    const text = putBack(call, history.rounds.slice(0, round.index), isHidden);
    if (text === undefined) return [];
    const rewrite = {
      text,
      rules: {},
      label: history.dialect.labelOf(call.use.block),
      before: textOf(call.result.block),
    };
    return [{ entry: call.result, rewrite, leans: true }];
  });
  if (!compresses(policy.strategy) || !envelope.reader) return restored;
  return [
    ...restored,
    ...compressRound(round, view, (entry) => wanted(entry) && !restored.some((each) => each.entry === entry)),
  ];
}

/** Only what follows the last reply can be new, and of that only what no earlier request has carried. */
function rewritesForNewBlocks(
  request: Request,
  checkpoint: Checkpoint | undefined,
  { journal }: Conversation,
): Proposal[] {
  const rewrites = journal.rewritesWith([]);
  const round = request.history.rounds.at(-1);
  if (!round) return [];
  const added = round.answers.flatMap((turn) => turn.entries);
  const carried = added.findLastIndex(({ anchor }) => journal.wasForwarded(anchor) || anchor === checkpoint?.anchor);
  const fresh = new Set(added.slice(carried + 1).filter((entry) => !rewrites.of(entry, checkpoint)));
  return fresh.size > 0 ? proposalsFor(round, request, checkpoint, rewrites, (entry) => fresh.has(entry)) : [];
}

/** A new checkpoint takes away what some rewrites pointed at, and what some answers of "unchanged" did. */
export function rewritesForLastAction(
  { request, facts }: Draft,
  checkpoint: Checkpoint,
  { journal }: Conversation,
): Proposal[] {
  const rewrites = journal.rewritesWith(facts);
  return request.history.rounds.slice(checkpoint.head?.rounds).flatMap((round) => {
    const pointers = new Set(round.calls.filter(isUnchangedAnswer).map(({ result }) => result));
    const wanted = (entry: Entry): boolean =>
      !rewrites.of(entry, checkpoint) && (pointers.has(entry) || rewrites.has(entry));
    return proposalsFor(round, request, checkpoint, rewrites, wanted).map((proposal) => ({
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
