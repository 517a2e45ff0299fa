import { type Command, Option } from 'commander';
import type { ConnectionStatus } from '../../shared/api/connection.ts';
import { clientVersion } from '../clients/claude/doctor/version-check.ts';
import { modObstacle, USE_THE_PROXY } from '../clients/claude/settings/mod-obstacles.ts';
import { warnOfLeaving } from './support/leaving.ts';
import { announceConnection } from './support/steering.ts';
import { connect, revive, startForMod } from '../service/connection/connect.ts';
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
    .addOption(viaOption())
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
      if (options.revive && options.via === 'mod') await startForMod(context);
      else await (options.revive ? answerHook(context) : askAndConnect(context, options));
    });
}

async function askAndConnect(context: ClientContext, options: Options): Promise<void> {
  const isMod = options.via === 'mod';
  if (isMod && (options.upstream || options.port))
    throw misuse('The mod forwards nothing, so it takes no --upstream or --port.');
  const before = await connectionStatus(context, options);
  if (isMod) before.modObstacle = modObstacle(context, await clientVersion(context.env)) ?? null;
  if (isMod && before.modObstacle) console.error(`The mod would stay idle. ${before.modObstacle} ${USE_THE_PROXY}\n`);
  if (isMod && before.via === 'proxy') await warnOfLeaving(context.dataDir);
  if (before.state === 'unreadable') throw new UserError(`${before.problem}`);
  if (options.dryRun) return options.json ? printJson(before) : console.log(describePlan(before, options.via));
  const asks = !options.yes && before.changes.length > 0;
  if (!options.json) console.log(describePlan(before, options.via));
  else if (asks) console.error(describePlan(before, options.via));
  if (asks) await confirm('\nConnect?');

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

function describePlan(
  { settingsPath, backupPath, changes, gateway, caveats, via }: ConnectionStatus,
  wanted: Options['via'],
): string {
  if (changes.length === 0) return `${settingsPath} has Plateau's entries already.`;
  const entries = changes.map(({ key, value, replaces, reason }) => {
    return `  ${key}: ${value}${replaces ? ` (now ${replaces})` : ''}\n      ${reason}`;
  });
  const points = caveats.map(({ title, text }) => `  ${title}.\n      ${text}`);
  return [
    `Plateau adds these to ${settingsPath}, and keeps a backup as ${backupPath}:`,
    entries.join('\n'),
    ...(gateway && wanted === 'proxy' ? [`Calls will go on to ${gateway}.`] : []),
    ...(via !== wanted ? ['Good to know:', points.join('\n')] : []),
  ].join('\n\n');
}

async function answerHook(context: ClientContext): Promise<void> {
  try {
    console.log(String((await revive(context)).pid));
  } catch (error) {
    const ways = '`plateau doctor` says more, and `plateau disconnect` goes without Plateau.';
    console.log(noticeJson(`Claude Code cannot reach Plateau. ${messageOf(error)} ${ways}`));
    process.exitCode = EXIT_CODES.failure;
  }
}
