import { type Command, Option } from 'commander';
import type { Incident } from '../../shared/calls.ts';
import { builtPath } from '../install/installation.ts';
import { startService } from '../service/service.ts';
import { keepHeapSmall } from '../base/heap.ts';
import type { Service, ServiceOptions } from '../service/types.ts';
import { DEFAULT_PORT } from '../install/addresses.ts';
import { messageOf } from '../base/user-error.ts';
import { dataDirOption, jsonOption, portOption, strategyOption, wholeNumber } from './support/options.ts';
import { STOP_SIGNALS } from './support/process.ts';

type ServeOptions = ServiceOptions & { json?: boolean; anyPort?: boolean };

const REPEAT_INCIDENT_AFTER_MS = 60_000;

export function register(program: Command): void {
  program
    .command('serve')
    .description('run the proxy and the control API, with no window')
    .addOption(portOption(`the proxy's port on 127.0.0.1; 0 picks a free one (default: ${DEFAULT_PORT})`))
    .option('--upstream <url>', "where calls go (default: the setting, your gateway, or Anthropic's API)")
    .option('--codex-port <number>', "Codex's port on 127.0.0.1; 0 picks a free one", wholeNumber(0, 65_535))
    .option('--codex-upstream <url>', "the base URL for Codex's calls (default: your own, or OpenAI's for your login)")
    .addOption(strategyOption('the default strategy while this service runs'))
    .option('--take-over', 'replace the running service, without cutting its streams')
    .option('--pass-through', 'change no call, and stop after 12 hours without one')
    .option('--no-forecast', "decide when to cut without the predictor's forecast")
    .option('--replay-clock', "take the time from each request's Date header, and delete nothing for its age")
    .addOption(new Option('--detached').hideHelp())
    .addOption(new Option('--any-port').hideHelp())
    .addOption(dataDirOption())
    .addOption(jsonOption())
    .action(serve);
}

async function serve({ json, anyPort, ...options }: ServeOptions): Promise<void> {
  // A closed terminal or a full disk under the log must not end the service.
  for (const stream of [process.stdout, process.stderr]) stream.removeAllListeners('error').on('error', () => {});
  const service = await startService({
    ...options,
    anyPortIfBusy: anyPort,
    uiDir: builtPath('renderer'),
    onIncident: createIncidentLog(),
  });
  // One request's fault must not cut every other session's stream.
  process.on('uncaughtException', (error) => log(`A fault in Plateau: ${error.stack ?? messageOf(error)}`));
  keepHeapSmall();
  stopOnSignals(service);
  console.log(json ? JSON.stringify(addresses(service)) : greeting(service));
  if ((await service.closed) === 'taken-over') log('Another Plateau has taken over.');
}

function addresses(service: Service): object {
  const { pid, port, codexPort, proxyUrl, controlUrl, dataDir } = service;
  return { pid, port, codexPort, proxyUrl, controlUrl, dataDir, upstream: service.upstream() };
}

function greeting(service: Service): string {
  const listening = `Plateau is listening on ${service.proxyUrl}, and sends calls on to ${service.upstream()}.`;
  if (service.detached) return `${new Date().toISOString()} ${listening}`;
  return `${listening}

  plateau run       one session through Plateau
  plateau connect   every session from now on
  plateau open      watch the savings

For any other client, set ANTHROPIC_BASE_URL=${service.proxyUrl}. Ctrl-C stops Plateau.`;
}

function stopOnSignals(service: Service): void {
  let isStopping = false;
  const stop = (signal: NodeJS.Signals): void => {
    if (signal === 'SIGINT' && !isStopping)
      log('Stopping when the calls under way have ended. Ctrl-C again cuts them.');
    void service.close(isStopping ? 0 : undefined);
    isStopping = true;
  };
  for (const signal of STOP_SIGNALS) process.on(signal, stop);
}

/** An outage fails every call in the same words, which are printed once a minute. */
function createIncidentLog(): (incident: Incident) => void {
  let last = { message: '', at: 0 };
  return ({ message }) => {
    if (message === last.message && performance.now() - last.at < REPEAT_INCIDENT_AFTER_MS) return;
    last = { message, at: performance.now() };
    log(message);
  };
}

function log(message: string): void {
  console.error(`${new Date().toISOString()} ${message}`);
}
