import { randomBytes } from 'node:crypto';
import type { Command } from 'commander';
import type { Session } from '../../shared/api/sessions.ts';
import { billOf, billsOf, describeSaving } from '../../shared/bill.ts';
import { formatCost, formatCount, formatTokens, formatUsd, isUnpriced } from '../../shared/format.ts';
import { describeRestoreCost, isProjected } from '../../shared/leaving.ts';
import { resumeCommand } from '../clients/claude/settings/resume.ts';
import { resolveDataDir } from '../install/data-folder.ts';
import { cliCommand, typedCommand } from '../install/installation.ts';
import { readRoute } from '../clients/claude/settings/route.ts';
import { isLoopbackPort } from '../base/loopback.ts';
import {
  BASE_URL,
  type ClientContext,
  isAnthropic,
  ownBaseUrl,
  sessionSettings,
} from '../clients/claude/settings/routing.ts';
import { variablesOf } from '../clients/claude/settings/file.ts';
import { readOnce } from '../store/reader.ts';
import { ensureService } from '../service/instance/detached.ts';
import { holdService } from '../service/instance/run-hold.ts';
import { readRunPath, runPrefix } from '../service/instance/run-link.ts';
import type { ServiceInfo } from '../service/instance/discovery.ts';
import { checkUpstream } from '../service/upstream-choice.ts';
import { inertJson } from '../base/text.ts';
import { messageOf } from '../base/user-error.ts';
import { readSession } from '../store/sessions.ts';
import { runClient } from './support/client-process.ts';
import { mergeSettings, settingSources, takeSettings } from '../clients/claude/settings/flag.ts';
import { pickForRun } from './support/forecast.ts';
import { dataDirOption, jsonOption, portOption } from './support/options.ts';

interface RunOptions {
  dataDir: string;
  port?: number;
  upstream?: string;
  pick?: boolean;
  json?: boolean;
}

export function register(program: Command): void {
  program
    .command('run')
    .description('run one Claude Code session through Plateau, with no settings file changed')
    .usage('[options] [-- claude arguments]')
    .argument('[claude arguments...]', 'passed on to claude')
    .option('--pick', 'forecast the task, and start on the recommended model')
    .option('--upstream <url>', "where this session's calls go (default: where they would without Plateau)")
    .addOption(portOption("the proxy's port, if a service has to be started"))
    .addOption(dataDirOption())
    .addOption(jsonOption())
    .passThroughOptions()
    .allowUnknownOption()
    .action(run);
}

async function run(args: string[], options: RunOptions): Promise<void> {
  const { dataDir, port } = options;
  const client = takeSettings(options.pick ? await pickForRun(args, dataDir) : args);
  const theirVariables = variablesOf(client.settings.env);
  const env = { ...process.env, ...theirVariables };
  const context = { dataDir, cwd: process.cwd(), env, sources: settingSources(client.others) };
  const named = options.upstream ?? theirVariables[BASE_URL] ?? gatewayOfSession(context);
  if (named) checkUpstream(named);

  const service = await ensureService({ dataDir, port, anyPortIfBusy: port === undefined });
  const thisRun = { id: randomBytes(6).toString('base64url'), gateway: named && seeThrough(named, service) };
  const ours = sessionSettings(service.proxyUrl + runPrefix(service.token, thisRun), context, cliCommand());
  const hold = await holdService(service, thisRun.id, { dataDir });
  let sessionIds: string[];
  try {
    process.exitCode = await runClient({ ...client, settings: mergeSettings(client.settings, ours) });
  } finally {
    sessionIds = await hold.letGo();
  }
  await summarize(sessionIds, options);
}

/** The gateway that `connect` displaced is left to the service, where the user's upstream setting outranks it. */
function gatewayOfSession(context: ClientContext): string | undefined {
  const url = ownBaseUrl(context);
  const displaced = readRoute(context.dataDir)?.gateway;
  return url && (displaced ? url === displaced : isAnthropic(url)) ? undefined : url;
}

/** The base URL may name this very service, as in a run started from inside another. */
function seeThrough(gateway: string, { port, token }: ServiceInfo): string | undefined {
  return isLoopbackPort(gateway, port) ? readRunPath(token, new URL(gateway).pathname)?.gateway : gateway;
}

/** In words it goes to standard error, which leaves the client's own output fit for a pipe. */
async function summarize(sessionIds: string[], options: RunOptions): Promise<void> {
  const { dataDir, json } = options;
  try {
    const view = { now: Date.now(), serveStrategy: null };
    const sessions = await readOnce(dataDir, (db) => sessionIds.flatMap((id) => readSession(db, view, id) ?? []));
    if (json) return console.log(inertJson(sessions));
    const last = sessions.toSorted((a, b) => a.lastAt - b.lastAt).at(-1);
    console.error(
      last
        ? [...sessions.map(describe), howToResume(last, options)].join('\n')
        : 'Plateau recorded no call in this run.',
    );
  } catch (error) {
    console.error(`Plateau cannot tell what the session cost. ${messageOf(error)}`);
  }
}

function describe(session: Session): string {
  const start = `Plateau: session ${session.id.slice(0, 8)}, ${formatCount(session.calls, 'call')}`;
  if (isUnpriced(session)) return `${start}, unpriced. Give the model a price with \`plateau price\`.`;
  if (session.plan.calls > 0) {
    const savings = billsOf(session).map((bill) => describeSaving(bill));
    return `${start}; ${savings.join(' and ')}. At list prices it cost ${formatCost(session)}.`;
  }
  return `${start}, cost ${formatCost(session)}; ${describeSaving(billOf(session))} against an estimated ${formatUsd(session.baselineUsd)}.`;
}

function howToResume(session: Session, { dataDir, upstream }: RunOptions): string {
  const folder = dataDir === resolveDataDir() ? [] : ['--data-dir', dataDir];
  const words = [...typedCommand(process.env), 'run', ...folder, ...(upstream ? ['--upstream', upstream] : [])];
  const cost = describeRestoreCost(session);
  const direct = `Plain \`claude --resume\` would resend all ${formatTokens(session.heldTokens)} tokens${cost ? `, for about ${cost} more` : ''}. `;
  return `${isProjected(session) ? direct : ''}Resume through Plateau with:\n  ${resumeCommand(words, session.id)}`;
}
