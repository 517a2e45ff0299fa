import { installedVersion, isOlder } from '../../common/program.ts';
import type { Environment } from '../locations.ts';
import { ok, type Verdict, warning } from '../../common/verdict.ts';

/** Newest first: what a client older than each version lacks. */
const CLIENT_MILESTONES = [
  { version: '2.1.285', lack: 'it may fall to a 200K window unless [1m] follows the model name' },
  { version: '2.1.273', lack: 'it sends no hints, so Plateau must guess which calls are side calls' },
];

export function clientVersion(env: Environment): Promise<string | undefined> {
  return installedVersion('claude', env);
}

export function checkClient(version: string | undefined): Verdict {
  if (!version) return warning('`claude --version` gave no version.', 'Install Claude Code, or put it on the PATH.');
  const lacks = CLIENT_MILESTONES.filter((milestone) => isOlder(version, milestone.version));
  if (lacks.length === 0) return ok(`Claude Code ${version}.`);
  return warning(
    `Claude Code ${version} is old: ${lacks.map(({ lack }) => lack).join(', and ')}.`,
    'Run `claude update`.',
  );
}
