import fs from 'node:fs';
import path from 'node:path';
import { UserError } from '../../../base/user-error.ts';
import { createWorkspace, type Workspace } from './workspace.ts';
import type { Endpoint, Wrapper } from './access.ts';
import { inBubblewrap } from './bubblewrap.ts';
import { type Argv, type Exit, type Launch, runProcess } from './process.ts';
import { inSeatbelt } from './seatbelt.ts';

export interface Job extends Omit<Launch, 'cwd' | 'env'> {
  /** Laid over the workspace's. */
  env?: Record<string, string>;
  readOnly?: string[];
  endpoint?: Endpoint;
}

export interface Sandbox {
  name: string;
  run(workspace: Workspace, argv: Argv, job: Job): Promise<Exit>;
}

const SYSTEM_SANDBOXES: Partial<Record<NodeJS.Platform, [name: string, wrap: Wrapper]>> = {
  linux: ['bubblewrap', inBubblewrap],
  darwin: ['sandbox-exec', inSeatbelt],
};
const PROBE_SECONDS = 60;

/** Node's binary, with the libraries or the frameworks that it may load from beside it. */
function runtimePaths(): string[] {
  const binary = fs.realpathSync(process.execPath);
  const prefix = path.resolve(binary, '../..');
  return process.versions.electron ? [prefix] : [binary, path.join(prefix, 'lib')];
}

function sandboxOf(name: string, wrap: Wrapper, hidden: string[]): Sandbox {
  return {
    name,
    run({ project, home, temporary, bin, env }, argv, job) {
      const readOnly = [bin, ...runtimePaths(), ...(job.readOnly ?? [])];
      const access = { cwd: project, writable: [project, home, temporary], readOnly, hidden, endpoint: job.endpoint };
      return runProcess(wrap(argv, access), { ...job, cwd: project, env: { ...env, ...job.env } });
    },
  };
}

/** Only for a user who has asked for it. */
export const NO_SANDBOX: Sandbox = sandboxOf('no sandbox', (argv) => argv, []);

/** The system's sandbox, once it has been seen to run Node. Nothing in it can read the `hidden` folders. */
export async function openSandbox(hidden: readonly string[], platform = process.platform): Promise<Sandbox> {
  const optIn =
    "Add --no-sandbox to let the model's commands run with all your rights, which is safe only in a throwaway machine.";
  const system = SYSTEM_SANDBOXES[platform];
  if (!system) throw new UserError(`Plateau knows no sandbox for this system. ${optIn}`);
  const real = hidden.filter((folder) => fs.existsSync(folder)).map((folder) => fs.realpathSync(folder));
  const sandbox = sandboxOf(...system, real);
  const workspace = createWorkspace(new Map());
  const probe = await sandbox
    .run(workspace, ['node', '-e', ''], { seconds: PROBE_SECONDS, keep: 400 })
    .finally(workspace.remove);
  if (probe.code === 0) return sandbox;
  throw new UserError(
    `The sandbox, ${sandbox.name}, is missing or cannot run here (${probe.output.trim()}). Install or mend it. ${optIn}`,
  );
}
