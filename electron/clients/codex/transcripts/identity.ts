// Whose thread a rollout records, under the same names as the proxy gives it.
import { MAIN_CONVERSATION } from '../../../../shared/calls.ts';
import { objectIn, stringIn } from '../../http/values.ts';

export interface Identity {
  threadId: string;
  sessionId: string;
  conversationId: string;
  /** The thread from which this one was forked. */
  origin: string | undefined;
  agentType: string | null;
  /** Codex runs it for itself, as it does auto-review. The proxy passes such calls on untouched. */
  isChore: boolean;
}

/** From a `session_meta` record. `fileName` stands in where that was lost, since it ends with the thread's id. */
export function identityOf(meta: Record<string, unknown>, fileName: string): Identity {
  const threadId = stringIn(meta.id) ?? /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/.exec(fileName)?.[0] ?? fileName;
  const { subagent } = objectIn(meta.source);
  const { thread_spawn: spawn, other } = objectIn(subagent);
  const parent = stringIn(meta.parent_thread_id) ?? stringIn(objectIn(spawn).parent_thread_id);
  const sessionId = stringIn(meta.session_id) ?? parent ?? threadId;
  const isChore = other === 'guardian' || meta.thread_source === 'guardian_review';
  const isSubagent = sessionId !== threadId && !isChore;
  const name = stringIn(objectIn(spawn).agent_path)?.replace(/^\/root\//, '') ?? stringIn(subagent);
  return {
    threadId,
    sessionId,
    conversationId: isSubagent ? threadId : MAIN_CONVERSATION,
    origin: stringIn(meta.forked_from_id),
    agentType: (isSubagent && name) || null,
    isChore,
  };
}
