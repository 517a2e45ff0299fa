import { MAIN_CONVERSATION } from '../../../shared/calls.ts';
import { blocksOf, textOf } from '../../core/history/wire.ts';
import type { MockRequest, Reply, ScriptedModel } from './script.ts';

/** A fixed reply, or one that depends on what the request shows. */
export type Step = Reply | ((request: MockRequest) => Reply);

/**
 * What the model does next, call by call. In a generator, each `yield` gives back the request that follows that step,
 * so the script can act on the result of its own call.
 */
export type Steps = Iterable<Step, unknown, MockRequest>;

export interface Playbook {
  model: ScriptedModel;
  /** Steps for the main thread. With a session id they are that session's alone. They replace any that are left. */
  cue(steps: Steps, sessionId?: string): void;
  /** Steps for a subagent: the one with this id, or else the next new one. */
  cueSubagent(steps: Steps, agentId?: string): void;
  /** Steps for the next new subagent that is given this task, for when several start at once. */
  cueTask(task: string, steps: Steps): void;
}

const SUMMARY = '<summary>The work so far is finished, and its files are saved.</summary>';
export const COMPACTION_OPENING = 'CRITICAL: Respond with TEXT ONLY';
export const SIDE_QUESTION_OPENING = 'This is a side question from the user';

/** Plays cued steps, and answers compactions and side calls by itself so that they use up no step. */
export function createPlaybook(): Playbook {
  const playing = new Map<string, Iterator<Step, unknown, MockRequest>>();
  const unclaimed: { steps: Steps; task: string }[] = [];

  function stepsFor({ headers, body }: MockRequest): Iterator<Step, unknown, MockRequest> | undefined {
    const agentId = headers['x-claude-code-agent-id'];
    if (typeof agentId !== 'string') {
      return playing.get(String(headers['x-claude-code-session-id'])) ?? playing.get(MAIN_CONVERSATION);
    }
    if (!playing.has(agentId)) {
      const opening = blocksOf(body.messages[0]?.content).map(textOf).join('');
      const at = unclaimed.findIndex(({ task }) => opening.includes(task));
      const [claimed] = at < 0 ? [] : unclaimed.splice(at, 1);
      if (claimed) playing.set(agentId, claimed.steps[Symbol.iterator]());
    }
    return playing.get(agentId);
  }

  return {
    model(request) {
      const aside = answerAside(request);
      if (aside) return aside;
      const next = stepsFor(request)?.next(request);
      if (!next || next.done) return { text: 'Done.' };
      return typeof next.value === 'function' ? next.value(request) : next.value;
    },
    cue: (steps, sessionId = MAIN_CONVERSATION) => void playing.set(sessionId, steps[Symbol.iterator]()),
    cueSubagent(steps, agentId) {
      if (agentId) playing.set(agentId, steps[Symbol.iterator]());
      else unclaimed.push({ steps, task: '' });
    },
    cueTask: (task, steps) => void unclaimed.push({ steps, task }),
  };
}

function answerAside({ body }: MockRequest): Reply | undefined {
  if (!body.tools?.length) return { text: '{"title":"Scripted session"}' };
  const last = blocksOf(body.messages.findLast(({ role }) => role === 'user')?.content);
  const asked = last.map(({ text = '' }) => text).join('');
  if (asked.includes(COMPACTION_OPENING)) return { text: SUMMARY };
  return asked.includes(SIDE_QUESTION_OPENING) ? { text: 'Nothing more to add.' } : undefined;
}
