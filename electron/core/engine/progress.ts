// Which of the user's prompts a call answers.
import { MAIN_CONVERSATION } from '../../../shared/calls.ts';
import { anchorAt, openingOf } from '../history/history.ts';
import { promptedAfter, promptOf } from '../history/prompts.ts';
import type { PromptProgress } from './ports.ts';
import type { Request } from './request.ts';
import type { State } from './state.ts';

/** Undefined for a subagent, and where the user has typed nothing. */
export function progressOf(
  { sessionId, conversationId, project, model, at, history }: Request,
  { prompt: last }: Pick<State, 'prompt'>,
  contextTokens = 0,
): PromptProgress | undefined {
  if (conversationId !== MAIN_CONVERSATION) return undefined;
  const call = { sessionId, project, model, at, contextTokens };
  const first = promptOf(openingOf(history), history.dialect);
  const { count, round, prompt } = promptedAfter(history);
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
