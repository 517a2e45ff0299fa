import type { Command } from 'commander';
import { pageUrl } from '../../shared/api/client.ts';
import { isRouted } from '../service/connection/connections.ts';
import { ensureService } from '../instance/detached.ts';
import { findService, readServiceFile } from '../instance/discovery.ts';
import { loopbackUrl } from '../base/loopback.ts';
import { UserError } from '../base/user-error.ts';
import { openInBrowser } from './support/browser.ts';
import { dataDirOption, jsonOption, printJson } from './support/options.ts';

interface Options {
  dataDir: string;
  print?: boolean;
  json?: boolean;
}

const NOT_RUNNING = 'No service is running on this data folder. Start one with `plateau serve` or `plateau open`.';

export function register(program: Command): void {
  program
    .command('open')
    .description('show the live sessions in a browser, and start the service if it is down')
    .option('--print', 'print the URL and launch nothing')
    .addOption(jsonOption().implies({ print: true }))
    .addOption(dataDirOption())
    .action((options: Options) => (options.print ? printUrl(options) : launch(options.dataDir)));
}

async function launch(dataDir: string): Promise<void> {
  // Only connected clients depend on the proxy's port.
  const { controlUrl, token } = await ensureService({ dataDir, anyPortIfBusy: !isRouted(dataDir) });
  const url = pageUrl({ url: controlUrl, token });
  if (!(await openInBrowser(url, dataDir))) return console.log(`Open this in a browser:\n${url}`);
  console.log(`Opened ${controlUrl} in your browser. If no page shows, \`plateau open --print\` gives the link.`);
}

async function printUrl({ dataDir, json }: Options): Promise<void> {
  const running = (await findService(dataDir)) !== undefined;
  // The last service's address is the next one's too.
  const file = readServiceFile(dataDir);
  if (!file) throw new UserError(NOT_RUNNING);
  const url = pageUrl({ url: loopbackUrl(file.controlPort), token: file.token });
  if (json) return printJson({ url, running });
  if (!running) console.error(`plateau: ${NOT_RUNNING}`);
  console.log(url);
}
