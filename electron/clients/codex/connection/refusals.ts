// The set-ups that Plateau declines, because a base URL would do nothing there, or would silently take something away.
import type { IncomingHttpHeaders } from 'node:http';
import type { ClientContext, Environment } from '../../interfaces/connector.ts';
import { BASE_URL, type Level, settingOf } from '../settings/levels.ts';
import { codexHome } from '../settings/locations.ts';
import { isCleared, setCleared } from './cleared.ts';
import { isOfWorkspace, type Login, readLogin } from './login.ts';
import { askWorkspace } from './workspace.ts';

export function refusalOfSettings(levels: readonly Level[]): string | undefined {
  const provider = settingOf(levels, 'model_provider');
  if (provider && provider.value !== 'openai') {
    return `${provider.level.place} chooses the provider ${JSON.stringify(provider.value)}, which has an address and a key of its own. Plateau serves only Codex's built-in provider. For a gateway, use that provider with ${BASE_URL}.`;
  }
  const managed = levels.find((level) => level.name === 'managed' && level.valueOf(BASE_URL) !== undefined);
  return managed && `${managed.place} sets ${BASE_URL}, which outranks Plateau's. Ask your administrator.`;
}

/**
 * Codex takes a workspace's regional backend, and the header that goes with it, only for calls bound for ChatGPT's own
 * address. `levels` are without Plateau's entry: behind a base URL of the user's own there is nothing left to lose.
 */
export async function refusalOfWorkspace(
  { env, dataDir }: Omit<ClientContext, 'cwd'>,
  levels: readonly Level[],
): Promise<string | undefined> {
  const login = readLogin(codexHome(env));
  if (settingOf(levels, BASE_URL) || !mayHaveWorkspace(env, levels, login)) return undefined;
  const workspace = await askWorkspace(env);
  if (workspace.is === 'unknown') {
    if (login?.kind === 'plan' && login.account && isCleared(dataDir, login.account)) return undefined;
    return `Plateau cannot tell whether your ChatGPT workspace has data residency, which it would lose (${workspace.why}). Check that Codex starts and is online, then try again.`;
  }
  if (workspace.account) setCleared(dataDir, workspace.account, workspace.is === 'ordinary');
  return workspace.is === 'regional'
    ? 'Your ChatGPT workspace has data residency, which Codex drops under any other base URL. Through Plateau, your calls would leave their region. Use Codex without Plateau on this login.'
    : undefined;
}

/** The user may log in to another workspace at any time, and the hook that would notice may not have been trusted. */
export function refusalOfCall(headers: IncomingHttpHeaders, dataDir: string): string | undefined {
  const account = headers['chatgpt-account-id'];
  if (typeof account !== 'string' || !isOfWorkspace(headers.authorization ?? '')) return undefined;
  if (isCleared(dataDir, account)) return undefined;
  return 'This ChatGPT workspace may have data residency, which is lost through Plateau. Run `plateau connect --client codex` to have that checked, or `plateau disconnect --client codex`.';
}

function mayHaveWorkspace(env: Environment, levels: readonly Level[], login: Login | undefined): boolean {
  const isInFile = (settingOf(levels, 'cli_auth_credentials_store')?.value ?? 'file') === 'file';
  return !isInFile || Boolean(env.CODEX_ACCESS_TOKEN) || (login?.kind === 'plan' && login.mayHaveWorkspace);
}
