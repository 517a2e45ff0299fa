// What every way of installing Plateau must be able to do. Tests and the install check share it.
import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { ScriptedClient } from '../../electron/lab/mock/client.ts';
import { startMockApi } from '../../electron/lab/mock/server.ts';
import { findService } from '../../electron/instance/discovery.ts';
import { CLAUDE_BINARY, createSandbox } from '../support/claude.ts';
import { throwawayFolder } from '../support/folders.ts';
import { bareEnv, onCleanUp } from '../support/service.ts';

interface Serving {
  home: string;
  /** What the service's program has printed so far. */
  said(this: void): string;
  plateau(this: void, ...args: string[]): Promise<string>;
}

/**
 * Starts the service, by `plateau serve` unless `starter` names another program, and sends a session through it. Then
 * checks the ledger and the UI, runs `meanwhile`, and checks that SIGTERM ends it cleanly.
 */
export async function checkServes(
  command: string,
  variables: NodeJS.ProcessEnv,
  meanwhile?: (serving: Serving) => Promise<void>,
  starter = [command, 'serve'],
) {
  const home = throwawayFolder();
  const options = { cwd: home, env: { ...bareEnv(home), ...variables } };
  const plateau = async (...args: string[]) => (await promisify(execFile)(command, args, options)).stdout;
  const upstream = await startMockApi({});
  onCleanUp(() => upstream.close());

  const [program = '', ...words] = starter;
  const child = spawn(program, [...words, '--port', '0', '--upstream', upstream.url], options);
  onCleanUp(() => child.kill('SIGKILL'));
  let said = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (said += text));
  const exited = once(child, 'exit');
  const dataDir = path.join(home, '.plateau');
  let service = await findService(dataDir);
  for (const deadline = Date.now() + 120_000; !service; service = await findService(dataDir)) {
    assert.ok(child.exitCode === null && child.signalCode === null && Date.now() < deadline, `No service. ${said}`);
    await sleep(50);
  }

  const client = new ScriptedClient({ url: service.proxyUrl });
  await client.prompt('Hello');
  const [session] = JSON.parse(await plateau('sessions', '--json'));
  assert.equal(session.id, client.sessionId);
  assert.ok(Math.abs(session.costUsd - upstream.costUsd()) < 1e-9, 'The ledger differs from the bill.');

  const pageUrl = (await plateau('open', '--print')).trim();
  const script = /<script[^>]* src="([^"]+)"/.exec(await (await fetch(pageUrl)).text())?.[1];
  assert.ok(script, 'The UI has no script.');
  assert.equal((await fetch(new URL(script, pageUrl))).status, 200);
  await meanwhile?.({ home, plateau, said: () => said });

  child.kill('SIGTERM');
  assert.deepEqual(await exited, [0, null]);
  // The app hands back to a headless service. Anything else must leave none.
  const successor = await findService(dataDir);
  if (successor) process.kill(successor.pid);
  assert.equal(successor !== undefined, service.host === 'app');
  return { host: service.host };
}

/** The real client, with the mod as this installation lays it out, talks to the mock and is counted. */
export async function checkMod(plateau: Serving['plateau'], home: string) {
  await plateau('connect', '--via', 'mod', '--yes');
  const upstream = await startMockApi({});
  onCleanUp(() => upstream.close());
  const env = { ...createSandbox().env, ...bareEnv(home), ANTHROPIC_BASE_URL: upstream.url };
  const running = promisify(execFile)(CLAUDE_BINARY, ['-p', 'Hello'], { cwd: home, env });
  running.child.stdin.end();
  await running;
  const [session] = JSON.parse(await plateau('sessions', '--json'));
  assert.equal(session.via, 'mod');
}
