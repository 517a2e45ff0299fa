// What the mod's parts all need to know of the session.
import type { ApiMessage, ContentBlock, Host } from './host.ts';
import type { Standpoint, Who } from './protocol.ts';

/** The main thread's latest request. Its time is known after a resume too, and its model is not. */
export const lastStep: { startedAt: number; model?: string } = { startedAt: Date.now() };

let compactsAt: number | undefined;

export async function whoIs($: Host, agentId?: string): Promise<Who> {
  const [{ version }, { transcriptPath }] = [await $.session.version(), await $.session.info()];
  const runId = await $.env.get('PLATEAU_RUN');
  return { sessionId: await $.session.id(), agentId, cwd: await $.session.cwd(), version, transcriptPath, runId };
}

/** Empty where the client withholds them, as it does for a workflow's agents. */
export async function messagesOf($: Host, agentId?: string): Promise<ApiMessage[]> {
  const messages = await $.session.messages({ as: 'api', agentId });
  return Array.isArray(messages) ? messages : [];
}

export function blocksIn({ content }: ApiMessage): readonly ContentBlock[] {
  return typeof content === 'string' ? [{ type: 'text', text: content }] : content;
}

export async function standpointOf($: Host, agentId?: string): Promise<Omit<Standpoint, 'history'>> {
  const modFolders = await $.env.get('CLAUDE_CODE_PLUGIN_DIRS');
  return { usage: await $.session.usage(), compactsAt: agentId ? undefined : compactsAt, modFolders };
}

/** The client works this out with no request, but not at once, so it is not asked on every call. */
export async function learnCompactionSize($: Host): Promise<void> {
  const { window, breakdown } = (await $.session.usage({ breakdown: 'summary' })).context;
  compactsAt = breakdown && (breakdown.autoCompactThreshold ?? window);
}

/** The agent reads it with its next request. It is no prompt, so `/rewind` does not list it. */
export async function tellAgent($: Host, text: string): Promise<void> {
  await $.session.append({ message: { type: 'user', content: [{ type: 'text', text }] } });
}
