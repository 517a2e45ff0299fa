// A checkpoint that was due and failed is an incident, and no quote counts on another until one has worked.
import { USE_THE_PROXY } from '../../../../../shared/ways-in.ts';
import type { ConversationMemory } from '../../../../core/engine/memory.ts';
import { endIncidents } from '../../../../store/incidents.ts';
import { quoteCheckpoint, withdrawQuotedCuts } from '../../../../store/quotes.ts';
import type { CheckedEvent } from '../events.ts';
import { rivalIn } from '../other-mods.ts';
import type { Answer, Outcome, Standpoint, Who } from '../plugin/hooks/protocol.ts';
import type { CallerContext } from './context.ts';

type Cause = Exclude<Outcome, 'made'> | 'fault' | 'missed' | 'rival';
type Situation = Standpoint & { who: Who };

const FAILING_NOTE = 'mod-failing';
const summarisedNote = ({ version }: Who): string => `mod-summarised ${version}`;

const CAUSES: Record<Cause, string> = {
  guarded: `Claude Code does not let the mod change a history here, so it stays idle. Managed settings and Team or Enterprise logins do that. ${USE_THE_PROXY}`,
  summarised: `Claude Code wrote a summary, which is billed, in place of asking the mod for its checkpoint. The mod makes no more checkpoints on this version of Claude Code, unless /plateau-checkpoint has one work. ${USE_THE_PROXY}`,
  'answered-by-other':
    "Another mod answered Plateau's /compact first, so that session gets no checkpoints. Start Claude Code without that mod, or load it after Plateau's.",
  rival:
    "A checkpoint was due, but another mod is loaded ahead of Plateau's and would answer its /compact. Run `plateau connect --via mod`, which puts Plateau's first, and start Claude Code again.",
  unmatched: `A checkpoint was due, but the mod could not find its results in Claude Code's history, which is unchanged. ${USE_THE_PROXY}`,
  refused: 'A checkpoint was due, but Claude Code refused to run /compact. Unset DISABLE_COMPACT, or use the proxy.',
  missed:
    'A checkpoint was due as the cache expired, but the mod had not asked for it by the next prompt. /plateau-checkpoint shows whether it can make one.',
  fault:
    'A checkpoint was due, but Plateau failed to make it, and the history is unchanged. /plateau-checkpoint tries again.',
};

export function noteOutcome({ who, outcome }: CheckedEvent<'outcome'>, context: CallerContext): Answer {
  const { memory, store, conversations } = context;
  if (outcome === 'summarised') memory.writeNote(null, summarisedNote(who), 'yes');
  if (outcome !== 'made') return noteFailure(who, outcome, context);
  for (const note of [FAILING_NOTE, summarisedNote(who)])
    if (memory.readNote(null, note)) memory.writeNote(null, note, '');
  const { offered } = conversations.factsOf(who);
  store.write((db) => {
    endIncidents(db, 'mod');
    if (offered) quoteCheckpoint(db, who.sessionId, offered);
  });
  return {};
}

export function noteFailure({ sessionId }: Who, cause: Cause, context: CallerContext, folder?: string): Answer {
  const message = folder ? CAUSES[cause].replace('another mod', () => `the mod in ${folder}`) : CAUSES[cause];
  // A guarded session is never counted, so nothing was promised of it.
  if (cause !== 'guarded') {
    context.memory.writeNote(null, FAILING_NOTE, cause);
    context.store.write(withdrawQuotedCuts);
  }
  context.report({ at: context.now(), kind: 'mod', sessionId: cause === 'guarded' ? null : sessionId, message });
  return { reason: message };
}

/** Why the mod must not even run `/compact`: something else would answer it. */
export function obstacleTo(
  { who, modFolders }: Situation,
  { memory, store }: CallerContext,
): { cause: Cause; folder?: string } | undefined {
  if (memory.readNote(null, summarisedNote(who))) return { cause: 'summarised' };
  const folder = rivalIn(modFolders, store.dataDir);
  return folder ? { cause: 'rival', folder } : undefined;
}

export function canCut(situation: Situation, context: CallerContext): boolean {
  return !isFailing(context.memory) && !obstacleTo(situation, context);
}

function isFailing(memory: ConversationMemory): boolean {
  return Boolean(memory.readNote(null, FAILING_NOTE));
}
