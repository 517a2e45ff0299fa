import { MAIN_CONVERSATION } from '../../../shared/calls.ts';
import { anchorAt, type History, openingOf, type Round } from '../history/history.ts';
import { promptOf } from '../history/prompts.ts';
import type { PromptProgress } from './ports.ts';
import type { Request } from './request.ts';

const prompts = new WeakMap<Round, string | undefined>();

function promptAfter(round: Round, { dialect }: History): string | undefined {
  if (!prompts.has(round)) prompts.set(round, promptOf(round.answers, dialect));
  return prompts.get(round);
}

/** Undefined for a subagent, and where the user has typed nothing. */
export function progressOf(request: Request, contextTokens: number): PromptProgress | undefined {
  const { sessionId, conversationId, project, model, at, history } = request;
  if (conversationId !== MAIN_CONVERSATION) return undefined;
  const prompted = history.rounds.filter((round) => promptAfter(round, history));
  const round = prompted.at(-1);
  const turns = round?.answers ?? openingOf(history);
  const prompt = round ? promptAfter(round, history) : promptOf(turns, history.dialect);
  if (prompt === undefined) return undefined;
  const callsSoFar = history.rounds.length - (round ? round.index + 1 : 0);
  const promptKey = anchorAt(history, turns.at(-1)?.end);
  return { sessionId, project, model, at, contextTokens, promptKey, prompt, promptIndex: prompted.length, callsSoFar };
}
