import { fork } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { findService } from '../../electron/instance/discovery.ts';
import { throwawayFolder } from '../support/folders.ts';
import { unsharedPort } from '../support/ports.ts';
import { bareEnv, onCleanUp } from '../support/service.ts';
import type { User } from './electron-process.ts';

export interface AppOptions {
  upstream: string;
  home?: string;
  /** By default a free one. Null gives no flag. */
  port?: number | string | null;
  env?: NodeJS.ProcessEnv;
  /** How the system answers: see the stand-in's desktop. */
  system?: object;
}

type Remote<T> = {
  [K in keyof T]: T[K] extends (...args: infer A) => infer R ? (...args: A) => Promise<Awaited<R>> : never;
};

/** Starts the built app in a process and a home of its own. `did()` is what it has done to the system, a line each. */
export function launchApp({ upstream, home = throwawayFolder(), port = 0, env, system = {} }: AppOptions) {
  const dataDir = path.join(home, '.plateau');
  const args = ['--upstream', upstream, ...(port === null ? [] : ['--port', String(port)])];
  const child = fork(path.join(import.meta.dirname, 'electron-process.ts'), args, {
    env: { ...bareEnv(home), PLATEAU_BIN_DIR: path.join(home, 'bin'), STAND_IN_SYSTEM: JSON.stringify(system), ...env },
    execArgv: ['--expose-gc'],
    silent: true,
  });
  const output = { stdout: '', stderr: '' };
  child.stdout!.on('data', (text) => (output.stdout += text));
  child.stderr!.on('data', (text) => (output.stderr += text));
  const exited = once(child, 'close').then(([code]) => code as number | null);
  onCleanUp(async () => {
    child.kill('SIGKILL');
    await exited;
    // The service that the app handed back to.
    const successor = await findService(dataDir);
    if (successor && successor.pid !== process.pid) process.kill(successor.pid, 'SIGKILL');
  });

  async function act(action: string, args: unknown[]) {
    child.send({ action, args }, () => {});
    const answer = await Promise.race([once(child, 'message'), exited]);
    return Array.isArray(answer) ? answer[0].result : undefined;
  }
  const user = new Proxy(
    {},
    {
      get:
        (_, action: string) =>
        (...args: unknown[]) =>
          act(action, args),
    },
  ) as Remote<User>;
  return { user, child, home, dataDir, exited, did: () => output.stdout, errors: () => output.stderr };
}

/** The app once its icon shows the service's figures. */
export async function openApp(options: AppOptions) {
  const app = launchApp({ port: await unsharedPort(), ...options });
  while (!(await app.user.look())?.tray?.toolTip) {
    if (app.child.exitCode !== null || app.child.signalCode !== null) throw new Error(`The app ended: ${app.errors()}`);
    await sleep(50);
  }
  return { ...app, service: (await findService(app.dataDir))! };
}
