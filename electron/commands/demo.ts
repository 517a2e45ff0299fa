import type { Command } from 'commander';
import { createClient, pageUrl } from '../../shared/api/client.ts';
import { sessionsApi } from '../../shared/api/sessions.ts';
import { billOf, describeSaving } from '../../shared/report/bill.ts';
import { formatCount, formatProject } from '../../shared/format.ts';
import { type Demo, PACE_MS, startDemo } from '../lab/demo/demo.ts';
import { claimDemoFolder } from '../lab/demo/folder.ts';
import { builtPath } from '../install/installation.ts';
import { openInBrowser } from './support/browser.ts';
import { dataDirOption, jsonOption, wholeNumber } from './support/options.ts';
import { STOP_SIGNALS } from './support/process.ts';
import { controlAddress } from '../instance/discovery.ts';

interface Options {
  dataDir?: string;
  pace: number;
  open: boolean;
  exit?: boolean;
  json?: boolean;
}

const SLOWEST_PACE_MS = 60_000;

export function register(program: Command): void {
  const folderOption = dataDirOption().default(undefined);
  folderOption.description = 'keep the sample data in this new or empty folder (default: a temporary one)';
  program
    .command('demo')
    .description('watch Plateau work on sample sessions, with no account')
    .option('--pace <ms>', 'milliseconds between calls', wholeNumber(0, SLOWEST_PACE_MS), PACE_MS)
    .option('--no-open', 'print the address and launch no browser')
    .option('--exit', 'stop when the samples have played')
    .addOption(folderOption)
    .addOption(jsonOption().implies({ open: false }))
    .action(runDemo);
}

async function runDemo(options: Options): Promise<void> {
  const folder = claimDemoFolder(options.dataDir);
  let demo: Demo | undefined;
  const interrupted = new Promise((resolve) => {
    for (const signal of STOP_SIGNALS) process.once(signal, resolve);
  });
  try {
    demo = await startDemo({ dataDir: folder.path, uiDir: builtPath('renderer') });
    const shown = show(demo, options);
    await Promise.race([interrupted, shown.then(() => options.exit || interrupted)]);
  } finally {
    await demo?.close();
    folder.release();
  }
}

async function show(demo: Demo, { pace, open, exit, json }: Options): Promise<void> {
  const { dataDir } = demo.service;
  const address = controlAddress(demo.service);
  const url = pageUrl(address);
  const greeting = `This is a demo. Scripted sessions go through the real proxy to a mock API, so it needs no account, costs
nothing, and leaves your own data and settings alone. Its own data is in ${dataDir}.\nPreparing the sample sessions…`;
  if (!json) console.log(greeting);

  await demo.playEarlierDays();
  // Until then the page would show an earlier day's sessions.
  await demo.play(pace, () => {
    console.log(json ? JSON.stringify({ url, dataDir }) : `\n  ${url}\n`);
    if (open) void openInBrowser(url, dataDir);
  });
  if (json) return;

  const { sessions } = await createClient(address).call(sessionsApi.list, {});
  for (const session of sessions.filter(({ live }) => live)) {
    const bill = `${formatCount(session.calls, 'call')}, ${describeSaving(billOf(session))}`;
    console.log(`${formatProject(session.project)}: ${bill}`);
  }
  if (!exit) console.log('\nThe samples have ended. The page stays up until you press Ctrl-C.');
}
