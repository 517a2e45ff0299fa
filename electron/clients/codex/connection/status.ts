import fs from 'node:fs';
import type { Caveat, ConnectionStatus } from '../../../../shared/api/connection.ts';
import { UserError } from '../../../base/user-error.ts';
import type { ClientContext, ConnectOptions, Environment } from '../../interfaces/connector.ts';
import { CLIENT } from '../settings/configuration.ts';
import { holds } from '../settings/connected.ts';
import { baseUrlAt, hookEntry, urlEntry } from '../settings/entries.ts';
import { BASE_URL } from '../settings/levels.ts';
import { codexFiles, codexHome } from '../settings/locations.ts';
import { missingExemptions, PROXY_IN_THE_WAY } from '../settings/variables.ts';
import { readLogin } from './login.ts';
import { openSessions } from './open-sessions.ts';
import { choosePort, type Proposal, propose } from './proposal.ts';
import { refusalOfSettings } from './refusals.ts';

const CAVEATS: Caveat[] = [
  {
    title: 'Codex will ask you to trust a hook',
    text: 'It starts Plateau when that is down, as after a restart. Until you have trusted it once in `codex`, keep the app running.',
  },
  {
    title: 'Sessions that are open stay as they are',
    text: 'Only new and resumed ones go through Plateau.',
  },
  {
    title: 'Requests go over HTTP',
    text: 'Codex then sends its whole history to Plateau on each call, in place of increments over a WebSocket. What that adds in delay has not been measured.',
  },
];

const ON_A_PLAN: Caveat = {
  title: 'On a ChatGPT plan',
  text: 'Your login passes through Plateau, which forwards it and never stores it. A workspace with data residency is declined.',
};

/** It starts no program, so it does not know of data residency. `connect` and the doctor ask Codex for that. */
export async function connectionStatus(
  context: ClientContext,
  options: ConnectOptions = {},
): Promise<ConnectionStatus> {
  const home = codexHome(context.env);
  const port = await choosePort(context, options.port);
  const status: ConnectionStatus = {
    client: CLIENT,
    state: 'disconnected',
    problem: null,
    refusal: null,
    ways: ['proxy'],
    via: null,
    recommended: 'proxy',
    modObstacle: null,
    settingsPath: codexFiles(home).config,
    backupPath: codexFiles(home).backup,
    proxyUrl: baseUrlAt(port),
    gateway: null,
    changes: [],
    caveats: readLogin(home)?.kind === 'key' ? CAVEATS : [...CAVEATS, ON_A_PLAN],
    statusLine: false,
    runningClients: await openSessions(context.dataDir),
    connectedAt: null,
  };
  try {
    const proposal = propose(context, port, options.upstream);
    const { current, levels, connection, changes } = proposal;
    const offered = { ...status, gateway: connection.gateway, changes, refusal: refusalOfSettings(levels) ?? null };
    if (!current.connection) return offered;
    const problem = whatIsAmiss(proposal, context.env) ?? offered.refusal;
    const { connectedAt } = current.connection;
    return { ...offered, state: problem ? 'incomplete' : 'connected', problem, via: 'proxy', connectedAt };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return { ...status, state: 'unreadable', problem: error.message };
  }
}

function whatIsAmiss({ home, current, connection: { dataDir, port } }: Proposal, env: Environment): string | undefined {
  const { script } = codexFiles(home);
  const connectedTo = current.connection?.dataDir;
  if (connectedTo !== dataDir) return `Codex is connected to the Plateau in ${connectedTo}.`;
  if (!holds(current.config, urlEntry(port))) return `${BASE_URL} is not ${baseUrlAt(port)}.`;
  if (!holds(current.hooks, hookEntry(home))) return 'The hook that starts Plateau has been removed.';
  if (missingExemptions(env).length > 0) return PROXY_IN_THE_WAY;
  return fs.existsSync(script) ? undefined : `${script} is missing.`;
}
