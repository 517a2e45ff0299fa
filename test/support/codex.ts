// Drives the real Codex, as installed from npm, cut off from the machine's own settings, credentials and network.
import { afterAll } from 'vitest';
import { listenOnLoopback } from '../../electron/lab/mock/listen.ts';
import { sendJson } from '../../electron/proxy/refusal.ts';
import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { createSandbox, type Finished, runIn, type Sandbox } from './claude.ts';
import { offline } from './offline.ts';
import { startInTmux } from './tmux.ts';

export const DUMMY_OPENAI_KEY = 'sk-dummy-key-for-the-mock';
export const DUMMY_ACCOUNT = 'dummy-account';

const clientPackage = `@openai/codex-${process.platform}-${process.arch}/package.json`;
const vendor = join(dirname(createRequire(import.meta.url).resolve(clientPackage)), 'vendor');
export const CODEX_BINARY = offline(join(vendor, readdirSync(vendor)[0], 'bin', 'codex'));

/** On a plan, the interactive client will not start until ChatGPT's account backend has said where its workspace lives. */
const accountBackend = await listenOnLoopback(
  undefined,
  async ({ url = '', headers }, response) => {
    if (!url.endsWith('/accounts/check')) return sendJson(response, {}, 404);
    const routing = { workspace_backend_origin: `https://${headers.host}`, account_routing_override: 'NO_CONSTRAINT' };
    sendJson(response, { accounts: [{ id: DUMMY_ACCOUNT, ...routing }] });
  },
  (response) => response.destroy(),
);
afterAll(accountBackend.close);

/** Dotted keys and no table, so that a line added at the end is still at the top level. */
const QUIET = [
  'check_for_update_on_startup = false',
  'cli_auth_credentials_store = "file"',
  // Or an Enter that closely follows tmux's typing is taken for part of a paste.
  'disable_paste_burst = true',
  'analytics.enabled = false',
  'feedback.enabled = false',
  'features.daemon_auto_start = false',
  'features.plugins = false',
  'features.remote_plugin = false',
  'features.apps = false',
];

export interface CodexOptions {
  /** The mock, or a proxy in front of it, with its `/v1`. Null only where the test then connects Plateau. */
  baseUrl: string | null;
  /** A `workspace` is a plan that an organisation holds. */
  login?: 'key' | 'plan' | 'workspace';
  /** In place of the account backend that a plan has by default. */
  accountBackend?: string;
  files?: Record<string, string | Uint8Array>;
  /** More lines for `config.toml`. */
  config?: string[];
}

export interface CodexSandbox extends Sandbox {
  codexHome: string;
  configFile: string;
}

/** An unsigned token, which only the mock would accept. */
function planLogin(plan: string) {
  const auth = { chatgpt_plan_type: plan, chatgpt_account_id: DUMMY_ACCOUNT, chatgpt_user_id: 'dummy-user' };
  const parts = [{ alg: 'none' }, { exp: Date.UTC(2100, 0) / 1000, 'https://api.openai.com/auth': auth }, 'unsigned'];
  const token = parts.map((part) => Buffer.from(JSON.stringify(part)).toString('base64url')).join('.');
  const tokens = { id_token: token, access_token: token, refresh_token: 'dummy', account_id: DUMMY_ACCOUNT };
  return { auth_mode: 'chatgpt', tokens, last_refresh: new Date().toISOString() };
}

/** A throwaway home with a dummy login, and a trusted project that holds `files`. Its PATH finds both clients. */
export function createCodexSandbox(options: CodexOptions): CodexSandbox {
  const { baseUrl, login = 'key', files, config = [], accountBackend: backend = accountBackend.url } = options;
  const sandbox = createSandbox(files);
  const codexHome = join(sandbox.home, '.codex');
  const configFile = join(codexHome, 'config.toml');
  const lines = [
    ...QUIET,
    'approval_policy = "never"',
    'sandbox_mode = "workspace-write"',
    `projects.${JSON.stringify(sandbox.project)}.trust_level = "trusted"`,
    ...(baseUrl === null ? [] : [`openai_base_url = "${baseUrl}"`]),
    ...(login === 'key' ? [] : [`chatgpt_base_url = "${backend}/backend-api/"`]),
    ...config,
  ];
  const auth =
    login !== 'key'
      ? planLogin(login === 'plan' ? 'plus' : 'business')
      : { auth_mode: 'apikey', OPENAI_API_KEY: DUMMY_OPENAI_KEY };
  mkdirSync(codexHome, { recursive: true });
  writeFileSync(configFile, `${lines.join('\n')}\n`);
  writeFileSync(join(codexHome, 'auth.json'), JSON.stringify(auth));
  symlinkSync(CODEX_BINARY, join(dirname(sandbox.home), 'bin', 'codex'));
  return { ...sandbox, codexHome, configFile, env: { ...sandbox.env, CODEX_HOME: codexHome } };
}

function assertOnLoopback({ configFile }: CodexSandbox) {
  if (!/^\s*openai_base_url\s*=\s*["']http:\/\/127\.0\.0\.1:/m.test(readFileSync(configFile, 'utf8')))
    throw new Error('Nothing points Codex at loopback, so it was not run.');
}

export interface CodexRun extends Finished {
  /** The agent's last answer, or the client's error. */
  result: string;
  threadId: string;
}

/** `args` go before the prompt: `['resume', '--last']` carries on the sandbox's last session. */
export function codexArguments(prompt: string, args: string[] = []): string[] {
  return ['exec', '--skip-git-repo-check', '--json', ...args, prompt];
}

export function readCodexRun(finished: Finished): CodexRun {
  const events = finished.stdout.split('\n').flatMap((line) => (line.startsWith('{') ? [JSON.parse(line)] : []));
  const failure = events.findLast(({ type }) => type === 'turn.failed')?.error.message;
  const answer = events.findLast(({ item }) => item?.type === 'agent_message')?.item.text;
  return { ...finished, result: failure ?? answer ?? finished.stderr, threadId: events[0]?.thread_id };
}

/** One `codex exec`. */
export async function runCodex(sandbox: CodexSandbox, prompt: string, args?: string[]): Promise<CodexRun> {
  assertOnLoopback(sandbox);
  return readCodexRun(await runIn(sandbox, CODEX_BINARY, codexArguments(prompt, args)));
}

/** The interactive client under tmux. Returns once the screen shows `ready`, by default when it waits for a prompt. */
export async function openCodex(sandbox: CodexSandbox, args: string[] = [], ready: string | RegExp = /GPT-.* · /i) {
  assertOnLoopback(sandbox);
  const terminal = await startInTmux([CODEX_BINARY, ...args], sandbox.project, sandbox.env, '›');
  await terminal.shows(ready);
  return terminal;
}
