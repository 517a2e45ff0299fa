// Which of the user's prompts a call answers.
import { MAIN_CONVERSATION } from '../../../shared/calls.ts';
import { anchorAt, type History, openingOf, type Round } from '../history/history.ts';
import { promptOf } from '../history/prompts.ts';
import type { PromptProgress } from './ports.ts';
import type { Request } from './request.ts';
import type { State } from './state.ts';

/** How many prompts have followed the opening, and the last of them. */
interface Prompted {
  count: number;
  round?: Round;
  prompt?: string;
}

const promptedBy = new WeakMap<Round, Prompted>();

function promptedIn({ rounds, dialect }: History): Prompted {
  const known = rounds.findLast((round) => promptedBy.has(round));
  let prompted = (known && promptedBy.get(known)) ?? { count: 0 };
  for (const round of rounds.slice(known ? known.index + 1 : 0)) {
    // The text beside the result of a skill that the agent loaded is that skill's own.
    const loadsSkill = round.calls.some(({ action }) => action.kind === 'instruction' && action.mayRunCommands);
    const prompt = loadsSkill ? undefined : promptOf(round.answers, dialect);
    if (prompt) prompted = { count: prompted.count + 1, round, prompt };
    promptedBy.set(round, prompted);
  }
  return prompted;
}

/** Undefined for a subagent, and where the user has typed nothing. */
export function progressOf(
  { sessionId, conversationId, project, model, at, history }: Request,
  { prompt: last }: Pick<State, 'prompt'>,
  contextTokens = 0,
): PromptProgress | undefined {
  if (conversationId !== MAIN_CONVERSATION) return undefined;
  const call = { sessionId, project, model, at, contextTokens };
  const first = promptOf(openingOf(history), history.dialect);
  const { count, round, prompt = first } = promptedIn(history);
  // A compaction has taken the prompt out of the history, and the work on it goes on.
  if (prompt === undefined)
    return last && { ...call, promptKey: last.key, prompt: '', promptIndex: last.index, callsSoFar: last.calls };
  const promptKey = anchorAt(history, (round?.answers ?? openingOf(history)).at(-1)?.end);
  const isCompacted = first === undefined && last !== undefined;
  const promptIndex = isCompacted ? last.index + Number(promptKey !== last.key) : count;
  return { ...call, promptKey, prompt, promptIndex, callsSoFar: history.rounds.length - (round ? round.index + 1 : 0) };
}

export function promptAfterCall(request: Request, state: State): State['prompt'] {
  const progress = progressOf(request, state);
  return progress && { key: progress.promptKey, index: progress.promptIndex, calls: progress.callsSoFar + 1 };
}
