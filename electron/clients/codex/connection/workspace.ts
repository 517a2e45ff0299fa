// Asks Codex where its ChatGPT workspace keeps its data. That is in no file: Codex learns it from its account's backend.
import { spawn } from 'node:child_process';
import os from 'node:os';
import { createInterface } from 'node:readline';
import { z } from 'zod';
import { messageOf } from '../../../base/user-error.ts';
import { VERSION } from '../../../install/version.ts';
import { withUsersPath } from '../../common/program.ts';
import type { Environment } from '../../interfaces/connector.ts';

const ANSWER_WITHIN_MS = 30_000;
const ORDINARY_BACKEND = 'https://chatgpt.com';

const routingSchema = z.object({
  chatgptAccountId: z.string(),
  backendOrigin: z.string(),
  accountRoutingOverride: z.string(),
});
const messageSchema = z.object({
  id: z.unknown().optional(),
  error: z.object({ message: z.string() }).optional(),
  result: z.object({ workspaceRouting: routingSchema.nullish() }).optional(),
});

export type Workspace = { is: 'ordinary' | 'regional'; account?: string } | { is: 'unknown'; why: string };

/** Over the JSON-RPC of `codex app-server`, the interface that Codex offers to other programs. */
export async function askWorkspace(env: Environment): Promise<Workspace> {
  const child = spawn('codex', ['app-server'], {
    env: withUsersPath(env),
    cwd: os.tmpdir(),
    stdio: ['pipe', 'pipe', 'ignore'],
    timeout: ANSWER_WITHIN_MS,
  });
  let why = 'Codex gave no answer';
  child.on('error', () => (why = 'there is no `codex` on the PATH to ask'));
  child.stdin.on('error', () => {});
  const send = (message: object): boolean => child.stdin.write(`${JSON.stringify(message)}\n`);
  const clientInfo = { name: 'plateau', version: VERSION };
  send({ id: 'hello', method: 'initialize', params: { clientInfo, capabilities: { experimentalApi: true } } });
  try {
    for await (const line of createInterface({ input: child.stdout })) {
      const { id, error, result } = messageSchema.parse(JSON.parse(line));
      if (error) return { is: 'unknown', why: error.message };
      if (id === 'account') return workspaceOf(result?.workspaceRouting);
      if (id !== 'hello') continue;
      send({ method: 'initialized' });
      send({ id: 'account', method: 'account/read', params: { refreshToken: false } });
    }
    return { is: 'unknown', why };
  } catch (error) {
    return { is: 'unknown', why: messageOf(error) };
  } finally {
    child.stdin.end();
  }
}

/** There is no routing on a key, or with no login. */
function workspaceOf(routing: z.infer<typeof routingSchema> | null | undefined): Workspace {
  if (!routing) return { is: 'ordinary' };
  const isOrdinary = routing.backendOrigin === ORDINARY_BACKEND && routing.accountRoutingOverride === 'NO_CONSTRAINT';
  return { is: isOrdinary ? 'ordinary' : 'regional', account: routing.chatgptAccountId };
}
