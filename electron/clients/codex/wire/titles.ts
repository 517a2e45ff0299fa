// Codex asks for a session's title in a thread that names no other. Left so, each title would show as a session of its own.
import { LRUCache } from 'lru-cache';
import { MAIN_CONVERSATION } from '../../../../shared/calls.ts';
import { isMidLoop } from '../../../core/engine/sketch.ts';
import { notices } from '../dialect/notices.ts';
import { codexClient } from './client.ts';
import { choreIn } from './identity.ts';
import { parseRequest, partsIn, textIn } from './request.ts';

/** The request for a title follows the prompt at once. */
const FOLLOWS_WITHIN_MS = 60_000;

/** Counts a title's call to the session that was last given a prompt in the same folder. */
export function clientWithTitles(): typeof codexClient {
  const prompted = new LRUCache<string, string>({ max: 100, ttl: FOLLOWS_WITHIN_MS });
  return {
    ...codexClient,
    *read(call, lastOf) {
      const reading = yield* codexClient.read(call, lastOf);
      const { caller } = reading;
      if ('content' in reading) {
        const isPrompt = caller.conversationId === MAIN_CONVERSATION && !isMidLoop(reading.content.history);
        if (isPrompt) prompted.set(reading.content.project() ?? '', caller.sessionId);
        return reading;
      }
      if (reading.decision.reason !== 'side-call' || choreIn(call.headers) !== 'title') return reading;
      const parts = (yield* parseRequest(call.body)).messages.flatMap(({ content }) => partsIn(content));
      const [folder = ''] = parts.flatMap((part) => notices.workingDirectoryIn(textIn(part) ?? '') ?? []);
      return { ...reading, caller: { ...caller, sessionId: prompted.get(folder) ?? caller.sessionId } };
    },
  };
}
