import { type Command, Option } from 'commander';
import { type ConnectionStatus, describeOpenSessions } from '../../shared/api/connection.ts';
import { describeRecommendation, type WayIn } from '../../shared/ways-in.ts';
import { clientVersion } from '../clients/claude/doctor/version-check.ts';
import { modObstacle, USE_THE_PROXY } from '../clients/claude/settings/mod-obstacles.ts';
import { warnOfLeaving } from './support/leaving.ts';
import { announceConnection } from './support/steering.ts';
import { connect } from '../service/connection/connect.ts';
import { reviveForMod, reviveProxy } from '../service/connection/revive.ts';
import { noticeJson } from '../clients/claude/hook/script.ts';
import type { ConnectOptions } from '../clients/claude/settings/proposal.ts';
import type { ClientContext } from '../clients/claude/settings/routing.ts';
import { connectionStatus } from '../service/connection/status.ts';
import { EXIT_CODES, messageOf, misuse, UserError } from '../base/user-error.ts';
import { confirm, yesOption } from './support/confirm.ts';
import { dataDirOption, jsonOption, printJson, viaOption, wholeNumber } from './support/options.ts';
import { clientContext } from './support/process.ts';

interface Options extends ConnectOptions {
  dataDir: string;
  yes?: boolean;
  dryRun?: boolean;
  json?: boolean;
  revive?: boolean;
}

export function register(program: Command): void {
  program
    .command('connect')
    .description('send every Claude Code session through Plateau, by editing its settings')
    .addOption(viaOption().default(undefined))
    .addOption(yesOption())
    .option('--dry-run', 'show what would change, and change nothing')
    .option('--port <number>', "the proxy's port", wholeNumber(1, 65_535))
    .option('--upstream <url>', 'where calls go, if not where Claude Code sends them now')
    .option('--status-line', 'show the saving in the status line, unless you have your own (the default)')
    .option('--no-status-line', 'add no status line')
    .addOption(dataDirOption())
    .addOption(jsonOption())
    .addOption(new Option('--revive', 'for the hook: start the service, and print its process id').hideHelp())
    .action(async (options: Options) => {
      const context = clientContext(options.dataDir);
      if (options.revive && options.via === 'mod') await reviveForMod(context);
      else await (options.revive ? answerHook(context) : askAndConnect(context, options));
    });
}

async function askAndConnect(context: ClientContext, given: Options): Promise<void> {
  if (given.via === 'mod' && (given.upstream || given.port))
    throw misuse('The mod forwards nothing, so it takes no --upstream or --port.');
  const { via, obstacle, advice } = await chooseWay(context, given);
  const options = { ...given, via };
  const isMod = via === 'mod';
  const before = await connectionStatus(context, options);
  before.modObstacle ??= obstacle;
  if (isMod && before.modObstacle) console.error(`The mod would stay idle. ${before.modObstacle} ${USE_THE_PROXY}\n`);
  if (isMod && before.via === 'proxy') await warnOfLeaving(context.dataDir);
  if (before.state === 'unreadable') throw new UserError(`${before.problem}`);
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
  const how = isMod
    ? 'loads the mod in sessions that start from now'
    : `goes through ${after.proxyUrl}, also in sessions that are open now`;
  console.log(`\nConnected: Claude Code ${how}.`);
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
  if (options.via === 'proxy') return { via: 'proxy', obstacle: null };
  const status = await connectionStatus(context);
  const mayBeMod = options.via === 'mod' || status.recommended === 'mod';
  const obstacle = mayBeMod ? (modObstacle(context, await clientVersion(context.env)) ?? null) : status.modObstacle;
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

async function answerHook(context: ClientContext): Promise<void> {
  try {
    console.log(String((await reviveProxy(context)).pid));
  } catch (error) {
    const ways = '`plateau doctor` says more, and `plateau disconnect` goes without Plateau.';
    console.log(noticeJson(`Claude Code cannot reach Plateau. ${messageOf(error)} ${ways}`));
    process.exitCode = EXIT_CODES.failure;
  }
}
