import type { ResponsesRequest } from './request.ts';
import type { ResponsesModel, ResponsesReply } from './script.ts';

/** What the model does next, call by call. In a generator, each `yield` gives back the request that follows that step. */
export type ResponsesSteps = Iterable<ResponsesReply, unknown, ResponsesRequest>;

export interface ResponsesPlaybook {
  model: ResponsesModel;
  /** Steps for the main thread. With a thread's id they are that thread's alone. They replace any that are left. */
  cue(steps: ResponsesSteps, threadId?: string): void;
  /** Steps for the next new subagent. */
  cueSubagent(steps: ResponsesSteps): void;
}

const ANY_MAIN_THREAD = '';

/** Plays cued steps, and answers a request for a title by itself so that it uses up no step. */
export function createResponsesPlaybook(): ResponsesPlaybook {
  const playing = new Map<string, Iterator<ResponsesReply, unknown, ResponsesRequest>>();
  const unclaimed: ResponsesSteps[] = [];
  const cue = (steps: ResponsesSteps, threadId = ANY_MAIN_THREAD): void =>
    void playing.set(threadId, steps[Symbol.iterator]());

  return {
    model(request) {
      const { headers } = request;
      if (headers['x-codex-turn-metadata']?.includes('"thread_title"')) return { text: '{"title":"Scripted session"}' };
      const threadId = String(headers['thread-id']);
      if (headers['x-openai-subagent'] && !playing.has(threadId)) cue(unclaimed.shift() ?? [], threadId);
      const next = (playing.get(threadId) ?? playing.get(ANY_MAIN_THREAD))?.next(request);
      return !next || next.done ? { text: 'Done.' } : next.value;
    },
    cue,
    cueSubagent: (steps) => void unclaimed.push(steps),
  };
}
