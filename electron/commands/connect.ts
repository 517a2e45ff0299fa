import { type Command, Option } from 'commander';
import { type ConnectionStatus, describeOpenSessions } from '../../shared/api/connection.ts';
import { CLIENT_NAMES, type ClientId, commandFor, DEFAULT_CLIENT } from '../../shared/clients.ts';
import { describeRecommendation, USE_THE_PROXY, type WayIn } from '../../shared/ways-in.ts';
import type { ClientContext, ConnectOptions } from '../clients/interfaces/connector.ts';
import { CLIENTS } from '../clients/registry.ts';
import { connect, connectionStatus, usersClients } from '../service/connection/connections.ts';
import { warnOfLeaving } from './support/leaving.ts';
import { announceConnection } from './support/steering.ts';
import { EXIT_CODES, misuse, UserError } from '../base/user-error.ts';
import { confirm, yesOption } from './support/confirm.ts';
import { clientOption, dataDirOption, jsonOption, printJson, viaOption, wholeNumber } from './support/options.ts';
import { clientContext } from './support/process.ts';

interface Options extends ConnectOptions {
  client: ClientId;
  dataDir: string;
  yes?: boolean;
  dryRun?: boolean;
  json?: boolean;
  revive?: boolean;
}

export function register(program: Command): void {
  program
    .command('connect')
    .description('send every session of a client through Plateau, by editing its settings')
    .addOption(clientOption('the client to connect').default(DEFAULT_CLIENT))
    .addOption(viaOption().default(undefined))
    .addOption(yesOption())
    .option('--dry-run', 'show what would change, and change nothing')
    .option('--port <number>', "the proxy's port", wholeNumber(1, 65_535))
    .option('--upstream <url>', 'where calls go, if not where the client sends them now')
    .option('--status-line', 'show the saving in the status line, unless you have your own (the default)')
    .option('--no-status-line', 'add no status line')
    .addOption(dataDirOption())
    .addOption(jsonOption())
    .addOption(new Option('--revive', 'for the hook: start the service, and print its process id').hideHelp())
    .action(async (options: Options) => {
      const context = clientContext(options.dataDir);
      await (options.revive ? answerHook : askAndConnect)(context, options);
    });
}

async function askAndConnect(context: ClientContext, given: Options): Promise<void> {
  const { client } = given;
  const { name } = CLIENT_NAMES[client];
  if (given.via === 'mod' && !CLIENTS[client].connector.mod) throw misuse(`${name} takes no mod. Leave out --via.`);
  if (given.via === 'mod' && (given.upstream || given.port))
    throw misuse('The mod forwards nothing, so it takes no --upstream or --port.');
  const found = usersClients(context);
  for (const other of found.includes(client)
    ? []
    : found.filter((each) => CLIENTS[each].connector.presence(context).found)) {
    console.error(
      `${name} was not found here. For ${CLIENT_NAMES[other].name}, run \`${commandFor(other, 'connect')}\`.\n`,
    );
  }
  const { via, obstacle, advice } = await chooseWay(context, given);
  const options = { ...given, via };
  const isMod = via === 'mod';
  const before = await connectionStatus(context, options);
  before.modObstacle ??= obstacle;
  if (isMod && before.modObstacle) console.error(`The mod would stay idle. ${before.modObstacle} ${USE_THE_PROXY}\n`);
  if (isMod && before.via === 'proxy') await warnOfLeaving(context.dataDir, [client]);
  if (before.state === 'unreadable') throw new UserError(`${before.problem}`);
  if (before.refusal) throw new UserError(before.refusal);
  const plan = [advice ?? [], describePlan(before, via)].flat().join('\n\n');
  if (options.dryRun) return options.json ? printJson(before) : console.log(plan);
  const asks = !options.yes && (before.changes.length > 0 || before.via !== via);
  if (!options.json) console.log(plan);
  else if (asks) console.error(plan);
  if (asks) await confirm(`\nConnect through the ${via}?`);

  await connect(context, options);
  await announceConnection(context.dataDir);
  const after = { ...(await connectionStatus(context, options)), modObstacle: before.modObstacle };
  if (options.json) return printJson(after);
  const when =
    !isMod && CLIENTS[client].connector.movesOpenSessions
      ? ', also in sessions that are open now'
      : ' in sessions that start from now';
  console.log(`\nConnected: ${name} ${isMod ? 'loads the mod' : `goes through ${after.proxyUrl}`}${when}.`);
  console.log('`plateau open` shows the savings, `plateau doctor` checks the set-up, `plateau disconnect` undoes it.');
}

interface Way {
  via: WayIn;
  /** Why the mod would stay idle, where that was looked into. */
  obstacle: string | null;
  /** For a user who named no way: which suits their login, and how to get the other. */
  advice?: string;
}

/** A person who will be asked is offered the way that they use, or else the one that suits them. A script gets the proxy. */
async function chooseWay(context: ClientContext, options: Options): Promise<Way> {
  const { mod } = CLIENTS[options.client].connector;
  if (options.via === 'proxy' || !mod) return { via: 'proxy', obstacle: null };
  const status = await connectionStatus(context, { client: options.client });
  const mayBeMod = options.via === 'mod' || status.recommended === 'mod';
  const obstacle = mayBeMod ? ((await mod.obstacle(context)) ?? null) : status.modObstacle;
  if (options.via) return { via: options.via, obstacle };

  const recommended = obstacle ? 'proxy' : status.recommended;
  const isAsked = process.stdin.isTTY && process.stderr.isTTY && !options.yes && !options.json;
  const namesProxy = [options.port, options.upstream].some(Boolean);
  const via = isAsked && !namesProxy ? (status.via ?? recommended) : 'proxy';
  const other = via === 'mod' ? 'proxy' : 'mod';
  const toOther = obstacle && other === 'mod' ? '' : `\nFor the ${other}, run \`plateau connect --via ${other}\`.`;
  return { via, obstacle, advice: describeRecommendation(recommended, obstacle) + toOther };
}

function describePlan(status: ConnectionStatus, wanted: WayIn): string {
  const { settingsPath, backupPath, changes, gateway, caveats, via } = status;
  if (changes.length === 0 && via === wanted) return `${settingsPath} has Plateau's entries already.`;
  const entries = changes.map(({ key, value, replaces, reason }) => {
    return `  ${key}: ${value}${replaces ? ` (now ${replaces})` : ''}\n      ${reason}`;
  });
  const points = caveats.map(({ title, text }) => `  ${title}.\n      ${text}`);
  const replacing = via && via !== wanted ? ` in place of the ${via}'s entries` : '';
  return [
    `Plateau adds these to ${settingsPath}${replacing}, and keeps a backup as ${backupPath}:`,
    entries.join('\n'),
    gateway ? `Calls will go on to ${gateway}.` : [],
    via !== wanted ? ['Good to know:', points.join('\n')] : [],
    describeOpenSessions(status, wanted) ?? [],
  ]
    .flat()
    .join('\n\n');
}

async function answerHook(context: ClientContext, { client, via }: Options): Promise<void> {
  const { isUp, output } = await CLIENTS[client].connector.revive(context, via);
  if (output) console.log(output);
  if (!isUp) process.exitCode = EXIT_CODES.failure;
}
