// One session through Plateau, by a setting on Codex's command line.
import path from 'node:path';
import { parseArgs } from 'node:util';
import { misuse, UserError } from '../../../base/user-error.ts';
import { decodeToml, valueNamed } from '../../../edits/toml/text.ts';
import { ensureListening } from '../../../instance/codex-port.ts';
import { runPrefix } from '../../../instance/run-link.ts';
import { checkGateway } from '../../common/urls.ts';
import type { Connector } from '../../interfaces/connector.ts';
import { holds, readConnected } from '../settings/connected.ts';
import { baseUrlAt, urlEntry } from '../settings/entries.ts';
import { BASE_URL, fileLevel, type Level, settingOf } from '../settings/levels.ts';
import { codexFiles, codexHome } from '../settings/locations.ts';
import { missingExemptions, PROXY_IN_THE_WAY } from '../settings/variables.ts';
import { choosePort, levelsWithoutPlateau } from './proposal.ts';
import { refusalOfSettings, refusalOfWorkspace } from './refusals.ts';

const FLAGS = {
  config: { type: 'string', short: 'c', multiple: true },
  profile: { type: 'string', short: 'p' },
} as const;

export const launch: Connector['launch'] = async (args, runId, context, options) => {
  const { env, dataDir } = context;
  if (options.via === 'mod') throw misuse('Codex takes no mod. Leave out --via.');
  const home = codexHome(env);
  const files = readConnected(home, dataDir);
  const { ofLaunch, placeForOurs } = readArguments(args, home);
  const levels = levelsWithoutPlateau(home, files, ofLaunch);
  const refusal = refusalOfSettings(levels) ?? (await refusalOfWorkspace(context, levels));
  if (refusal) throw new UserError(refusal);

  const exemptions = Object.fromEntries(missingExemptions(env).map(({ name, value }) => [name, value]));
  if (missingExemptions({ ...env, ...exemptions }).length > 0) {
    throw new UserError(`${PROXY_IN_THE_WAY} Add 127.0.0.1 to NO_PROXY in ${codexFiles(home).variables}.`);
  }

  const wanted = options.port ?? (await choosePort(context));
  const { connection, config } = files;
  const connected = connection && holds(config, urlEntry(connection.port)) ? connection.gateway : undefined;
  const gateway =
    options.upstream ?? settingOf(ofLaunch, BASE_URL)?.value ?? connected ?? settingOf(levels, BASE_URL)?.value;
  if (gateway) checkGateway(gateway, options.upstream ? '--upstream' : BASE_URL, wanted);
  const { service, port } = await ensureListening({ dataDir, port: wanted, anyPortIfListening: true });
  const url = baseUrlAt(port, runPrefix(service.token, { id: runId, gateway }));
  const all = args.toSpliced(placeForOurs, 0, '-c', `${BASE_URL}=${JSON.stringify(url)}`);
  const restart = (): Promise<unknown> => ensureListening({ dataDir, port, servicePort: service.port });
  return { service, restart, withArguments: (start) => start(all, exemptions) };
};

/** The last `-c` wins, and one after a subcommand hides all those before it. So ours goes right after the user's last. */
function readArguments(args: readonly string[], home: string): { ofLaunch: Level[]; placeForOurs: number } {
  const { tokens } = parseArgs({ args: [...args], options: FLAGS, strict: false, tokens: true });
  const options = tokens.filter((token) => token.kind === 'option');
  const settings = options.filter(({ name }) => name === 'config');
  const profile = options.findLast(({ name }) => name === 'profile')?.value;
  const local = options.filter(({ name }) => name === 'oss').map(() => flagLevel('model_provider=oss', '--oss'));
  const ofLaunch = [
    ...local,
    ...settings.toReversed().map(({ value = '' }) => flagLevel(value.replace(/^=/, ''), '`-c`')),
    ...(profile ? [fileLevel('profile', path.join(home, `${profile}.config.toml`))] : []),
  ];
  const last = settings.at(-1);
  return { ofLaunch, placeForOurs: last ? last.index + (last.inlineValue ? 1 : 2) : 0 };
}

/** As Codex reads `KEY=VALUE`: the value as TOML, or else as it stands. */
function flagLevel(setting: string, place: string): Level {
  const [, name, text = ''] = /^\s*(.*?)\s*=\s*(.*?)\s*$/s.exec(setting) ?? [];
  const read = (): unknown => {
    try {
      return valueNamed(decodeToml({ path: place, bytes: Buffer.from(`value = ${text}`) }), 'value');
    } catch {
      return text;
    }
  };
  return { name: 'flag', place, valueOf: (key) => (key === name ? read() : undefined) };
}
