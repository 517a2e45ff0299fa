// Gives a request the new form that was decided on: a checkpoint, or the full history again.
import { randomUUID } from 'node:crypto';
import { compresses } from '../../../shared/strategies.ts';
import type { Proposal } from '../compression/compress.ts';
import { PAIR_TOKENS, tokensIn } from '../history/tokens.ts';
import { writeHead } from '../projection/head.ts';
import { asRead, knownTexts } from '../projection/world.ts';
import { awaited, type Work } from '../work.ts';
import { factOf, rewritesForLastAction } from './compress.ts';
import type { Conversation } from './conversation.ts';
import { isMidLoop, sketchOn } from './sketch.ts';
import type { Checkpoint, Fact } from './journal.ts';
import { type Draft, draftOf, type Sketch } from './draft.ts';

export function* project(draft: Draft, conversation: Conversation): Work<Draft> {
  if (draft.decision.action === 'restore') return restored(draft, conversation);
  const { weighed } = draft;
  if (draft.decision.action !== 'cut' || !weighed) return draft;

  const texts = yield* confirmedFiles(draft, weighed.sketch);
  const sizes = new Map([...texts].map(([path, text]) => [path, PAIR_TOKENS + tokensIn(path.length + text.length)]));
  const { stretch, choice, startsWith } = sketchOn(draft, weighed.sketch.stretch, sizes);
  const { head, saved } = yield* writeHead(stretch, choice, texts);
  const checkpoint = { ...newCheckpoint(draft), head, startsWith, thinkingBefore: 0 };
  const proposals = rewritesForLastAction(draft, checkpoint, conversation);
  return {
    ...under(checkpoint, proposals, draft, conversation),
    files: saved,
    weighed,
    isCut: true,
  };
}

/** The files in use whose whole text the history holds and the disk confirms, each as a read would show it. */
function* confirmedFiles({ request }: Draft, { stretch, choice }: Sketch): Work<Map<string, string>> {
  const { compareWithDisk, policy, history } = request;
  if (!compareWithDisk && !policy.refreshFile) return new Map();
  const known = yield* knownTexts(stretch, choice.wanted);
  const same = compareWithDisk && (yield* awaited(compareWithDisk(known)));
  const texts = [...known].flatMap(([path, text]): [string, string][] => {
    const current = policy.refreshFile?.(path) ?? (same?.has(path) ? text : undefined);
    return current ? [[path, asRead(current, stretch.rules.reader, history.dialect)]] : [];
  });
  return new Map(texts);
}

export function restored(draft: Draft, conversation: Conversation): Draft {
  return under(restoringCheckpoint(draft, conversation), [], draft, conversation);
}

/** The checkpoint that folds nothing. Thinking stays only as far as the history is what it was produced under. */
export function restoringCheckpoint(draft: Draft, { journal }: Conversation): Checkpoint {
  const { history, policy } = draft.request;
  const plain = !compresses(policy.strategy);
  const rewrites = journal.rewritesWith(draft.facts);
  const firstRewrite = plain ? history.entries.find((entry) => rewrites.has(entry))?.position : undefined;
  const thinkingBefore = Math.min(journal.firstCutIn(history), (firstRewrite ?? history.entries.length) + 1);
  return { ...newCheckpoint(draft), plain, thinkingBefore };
}

function newCheckpoint({ request, footprint: { anchor } }: Draft): Omit<Checkpoint, 'thinkingBefore'> {
  const { history, at, policy } = request;
  return { id: randomUUID(), anchor, at, strategy: policy.strategy, midLoop: isMidLoop(history) };
}

function under(checkpoint: Checkpoint, proposals: Proposal[], draft: Draft, { journal, layouts }: Conversation): Draft {
  const { request, state, decision, footprint, compressedByRule, trial } = draft;
  const facts: Fact[] = [
    ...draft.facts,
    { kind: 'checkpoint', anchor: checkpoint.anchor, data: checkpoint },
    ...proposals.map((proposal) => factOf(proposal, checkpoint)),
  ];
  const layout = layouts.of(request.history, checkpoint, journal.rewritesWith(facts));
  return {
    ...draftOf(request, state, layout, decision, footprint.extension),
    compressedByRule,
    facts,
    trial,
  };
}
