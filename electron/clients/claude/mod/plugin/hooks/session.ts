// What the mod's parts all need to know of the session.
import type { Host } from './host.ts';
import type { Who } from './protocol.ts';

export const standing = {
  /** An organisation's guard skips this mod's hook at a session's start, and would skip its answer to `/compact` too. */
  isHeard: false,
  hasToldOfGuard: false,
};

export async function whoIs($: Host, agentId?: string): Promise<Who> {
  const [{ version }, { transcriptPath }] = [await $.session.version(), await $.session.info()];
  const runId = await $.env.get('PLATEAU_RUN');
  return { sessionId: await $.session.id(), agentId, cwd: await $.session.cwd(), version, transcriptPath, runId };
}

export async function messagesOf($: Host, agentId?: string): Promise<{ role: string }[]> {
  const messages = await $.session.messages({ as: 'api', agentId });
  return Array.isArray(messages) ? messages : [];
}
