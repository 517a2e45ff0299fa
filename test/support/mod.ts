// The real client with the mod, talking straight to the mock. The service only hears from the mod.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { cliCommand } from '../../electron/install/installation.ts';
import { openHeadlessClient } from '../../electron/lab/mock/headless-client.ts';
import { COMPACTION_OPENING } from '../../electron/lab/mock/playbook.ts';
import { answer, bash } from '../../electron/lab/mock/steps.ts';
import { readAll, sources } from './chores.ts';
import { CLAUDE_BINARY, createSandbox, runClaude, runIn } from './claude.ts';
import { startStage } from './stage.ts';
import { openTerminal } from './terminal.ts';

export const PROMPT = 'Read the modules, and never touch the licence.';
export const COMMAND = 'node -e "console.log(1)" > first.txt';

export const sizeOf = (body) => JSON.stringify(body.messages).length;

/** `prepare` is given the sandbox before it is connected. */
export async function connected(options = {}, prepare: (sandbox) => void = () => {}) {
  const files = sources('module', 8, 15_000);
  const sandbox = createSandbox(files);
  prepare(sandbox);
  const stage = await startStage(options);
  const [program, ...rest] = cliCommand();
  const plateau = (command, ...args) =>
    runIn(sandbox, program, [...rest, command, '--data-dir', stage.dataDir, ...args]);
  expect(await plateau('connect', '--via', 'mod', '--yes')).toMatchObject({ code: 0, stderr: '' });
  const turns = () => stage.api.calls().filter(({ body }) => body.tools?.length);
  const transcriptOf = (sessionId) =>
    join(sandbox.configDir, 'projects', sandbox.project.replace(/\W/g, '-'), `${sessionId}.jsonl`);

  function headless({ args = [], env = {} } = {}) {
    const whole = { ...sandbox.env, ANTHROPIC_BASE_URL: stage.api.url, ...env };
    const client = openHeadlessClient({ program: CLAUDE_BINARY, project: sandbox.project, env: whole, args });
    onTestFinished(() => client.kill());
    const compactions = () => client.events.filter(({ subtype }) => subtype === 'compact_boundary').length;
    /** Waits for the end of the `/compact` too, which would otherwise pass for the end of the next prompt. */
    async function compacted(count) {
      await expect.poll(compactions).toBe(count);
      const since = client.events.findLastIndex(({ subtype }) => subtype === 'compact_boundary');
      await client.until((events) => events.slice(since).some(({ state }) => state === 'idle'));
    }
    async function checkpoint() {
      const before = compactions();
      await client.ask('/plateau-checkpoint');
      await compacted(before + 1);
    }
    return { ...client, compactions, compacted, checkpoint };
  }

  return {
    ...stage,
    sandbox,
    files,
    plateau,
    turns,
    headless,
    transcriptOf,
    work: [bash(COMMAND), ...readAll(sandbox.project, files), bash('pwd'), answer('All are read.')],
    last: () => turns().at(-1).body,
    summaries: () => stage.api.calls().filter(({ raw }) => raw.includes(COMPACTION_OPENING)),
    open: (terminal = {}) => openTerminal(sandbox, { baseUrl: stage.api.url, ...terminal }),
    claude: (prompt, args = []) => runClaude(sandbox, { prompt, baseUrl: stage.api.url, args }),
    /** Makes a closed session a day old, for the client and for the service. */
    leaveOvernight(sessionId) {
      const dayEarlier = (_, at) => `"timestamp":"${new Date(Date.parse(at) - 86_400_000).toISOString()}"`;
      const transcript = transcriptOf(sessionId);
      writeFileSync(transcript, readFileSync(transcript, 'utf8').replace(/"timestamp":"([^"]+)"/g, dayEarlier));
      stage.takeBreak();
    },
  };
}
