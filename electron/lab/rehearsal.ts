// Proves that the installed Claude Code and the mod can make a checkpoint. It happens in a throwaway home, against the mock
// API and a service of its own, so it costs nothing, and neither reads nor changes anything of the user's.
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Incident } from '../../shared/calls.ts';
import { messageOf } from '../base/user-error.ts';
import type { Rehearsal } from '../clients/claude/doctor/rehearsal.ts';
import { installMod } from '../clients/claude/mod/install.ts';
import { startService } from '../service/service.ts';
import { type HeadlessClient, openHeadlessClient } from './mock/headless-client.ts';
import { COMPACTION_OPENING, createPlaybook, type Playbook } from './mock/playbook.ts';
import { type MockApi, startMockApi } from './mock/server.ts';
import { answer, read } from './mock/steps.ts';

const FILES = { count: 8, lines: 500 };
const RULE = 'Read the parts, and keep every name as it is.';
const PATIENCE_MS = { whole: 90_000, checkpoint: 20_000 };

interface Stage {
  client: HeadlessClient;
  api: MockApi;
  book: Playbook;
  paths: string[];
  incidents: Incident[];
  calls(): number;
}

/** `path` is the PATH on which the client is found. */
export async function rehearseMod(path: string | undefined): Promise<Rehearsal> {
  const home = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'plateau-rehearsal-')));
  const [project, dataDir] = [join(home, 'project'), join(home, 'data')];
  const [book, incidents] = [createPlaybook(), [] as Incident[]];
  const api = await startMockApi({ model: (request) => book.model(request) });
  const env = sealedEnvironment(home, path, api.url);
  let calls = 0;
  const service = await startService({
    dataDir,
    env,
    port: 0,
    upstream: api.url,
    onCall: () => calls++,
    onIncident: (each) => void incidents.push(each),
  });
  const paths = writeParts(project);
  const client = openHeadlessClient({ program: 'claude', project, env, args: ['--plugin-dir', installMod(dataDir)] });
  const giveUp = setTimeout(() => client.kill(), PATIENCE_MS.whole);
  try {
    const fault = await faultIn({ client, api, book, paths, incidents, calls: () => calls });
    return fault ? { outcome: 'failed', why: fault } : { outcome: 'made' };
  } catch (error) {
    return { outcome: 'not-run', why: messageOf(error).slice(0, 300) };
  } finally {
    clearTimeout(giveUp);
    client.kill();
    await Promise.all([client.close(), service.close(0), api.close()]);
    fs.rmSync(home, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** The mock is also named as the proxy, so that what the client would ask of other hosts ends there. */
function sealedEnvironment(home: string, path: string | undefined, mockUrl: string): NodeJS.ProcessEnv {
  return {
    PATH: path,
    HOME: home,
    CLAUDE_CONFIG_DIR: join(home, '.claude'),
    CLAUDE_CODE_TMPDIR: home,
    ANTHROPIC_BASE_URL: mockUrl,
    ANTHROPIC_API_KEY: 'sk-ant-dummy-key-for-the-mock',
    HTTPS_PROXY: mockUrl,
    HTTP_PROXY: mockUrl,
    NO_PROXY: '127.0.0.1',
    GIT_ALLOW_PROTOCOL: 'file',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: '1',
    DISABLE_AUTOUPDATER: '1',
  };
}

function writeParts(project: string): string[] {
  fs.mkdirSync(project);
  return Array.from({ length: FILES.count }, (_, part) => {
    const path = join(project, `part${part}.js`);
    const lines = Array.from(
      { length: FILES.lines },
      (_, line) => `export const part${part}x${line} = ${line * line};\n`,
    );
    fs.writeFileSync(path, lines.join(''));
    return path;
  });
}

/** Undefined where all went well. */
async function faultIn(stage: Stage): Promise<string | undefined> {
  const { client, api, book, paths, incidents } = stage;
  const lastHistory = (): string =>
    JSON.stringify(api.calls().findLast(({ body }) => body.tools?.length)?.body.messages);
  book.cue([...paths.map((path) => read(path)), answer('They are read.')]);
  await client.ask(RULE);
  if (api.calls().length <= paths.length) throw new Error('Claude Code did not play the session through.');
  const before = lastHistory();

  await client.ask('/plateau-checkpoint');
  const hasEnded = (): boolean =>
    incidents.length > 0 || client.events.some(({ subtype }) => subtype === 'compact_boundary');
  if (stage.calls() === 0 && incidents.length === 0) return 'The mod did not load, or could not reach the service.';
  for (const until = Date.now() + PATIENCE_MS.checkpoint; !hasEnded() && Date.now() < until; ) await sleep(100);
  await client.ask('What is left?');
  await client.close();

  if (api.calls().some(({ raw }) => raw.includes(COMPACTION_OPENING)))
    return 'Claude Code asked for a summary instead.';
  if (api.refusals().length > 0) return `The request after it was not valid: ${api.refusals()[0]}`;
  if (!lastHistory().includes(RULE)) return 'The prompt was missing after it.';
  return lastHistory().length > before.length * 0.75
    ? (incidents[0]?.message ?? 'The history stayed as it was.')
    : undefined;
}
