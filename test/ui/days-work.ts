// Ledgers of a day's work, for looking at the popover with any number of sessions, accounts and clients.
import { dataApi } from '../../shared/api/settings.ts';
import { aCall, DAY, HOUR, startLedger, tokens } from '../support/ledger.ts';
import { recordOnPlan, teachLimit } from '../support/plans.ts';

const WORK = [
  ['shop-api', 'Invoices are sometimes a cent out. Move all money to whole cents, and keep the tests green', 310, 96],
  ['weather-station', 'Morning rain is counted on the day before. Find out why', 42, 42],
  ['design-system', 'Add a dark theme to every component, and update the stories', 188, 71],
  ['infra', 'Upgrade the cluster to the new ingress controller without any downtime', 124, 58],
  ['docs', 'Rewrite the quick start for the new command line', 18, 18],
  ['mobile-app', 'The checkout screen freezes on older phones when the cart is large', 236, 104],
] as const;

interface Account {
  id: string;
  client?: 'claude' | 'codex';
  /** With none, it is an API key. */
  windows?: Record<string, [utilization: number, hoursLeft: number]>;
}

export const PLAN: Account = { id: 'work', windows: { '5h': [0.41, 2.1], '7d': [0.35, 80] } };
export const TIGHT_PLAN: Account = { id: 'home', windows: { '5h': [0.78, 3.2], '7d': [0.52, 50] } };
export const CODEX_PLAN: Account = { id: 'codex', client: 'codex', windows: { '5h': [0.12, 4], '7d': [0.64, 30] } };
export const KEY: Account = { id: 'key' };

/** The data folder of so many live sessions, dealt in turn to the accounts. */
export async function daysWork(count: number, accounts: Account[] = [PLAN]) {
  const clock = { now: Date.now() - 3 * DAY };
  const ledger = await startLedger({ clock: () => clock.now });
  for (const { id, client } of accounts.filter(({ windows }) => windows)) {
    teachLimit(recorderFor(ledger, client), clock, id, 30);
    await ledger.api.call(dataApi.deleteSession, { sessionId: `teaching ${id}` });
  }
  clock.now = Date.now();
  for (let place = 0; place < count; place++) {
    const { id, client, windows } = accounts[place % accounts.length];
    const [project, firstPrompt, direct, sent] = WORK[place % WORK.length];
    const usage = (thousands) => tokens({ cacheRead: 1000 * thousands, cacheWrite1h: 3000, output: 900 });
    const call = {
      sessionId: `session-${place}`,
      project: `/code/${project}`,
      firstPrompt,
      at: clock.now - place,
      usage: usage(sent),
      direct: usage(direct),
      quote: quoteOf(
        usage(sent),
        usage(direct),
        windows ? 'plan' : 'list',
        clock.now + (58 - 7 * (place % 8)) * 60_000,
      ),
    };
    const resets = Object.entries(windows ?? {}).map(([name, [used, hours]]) => [
      name,
      [used, clock.now + hours * HOUR],
    ]);
    for (let calls = 0; calls < direct / 6; calls++) {
      if (windows) recordOnPlan(recorderFor(ledger, client), id, Object.fromEntries(resets), call);
      else ledger.record(aCall(call));
    }
  }
  ledger.stop();
  return ledger.dataDir;
}

function recorderFor(ledger, client = 'claude') {
  return { record: (call, facts) => ledger.record(call, facts, client) };
}

function quoteOf(sent, direct, currency, cachedUntil) {
  const cold = ({ cacheRead }) => tokens({ cacheWrite1h: cacheRead });
  const isProjected = sent.cacheRead < direct.cacheRead;
  const [effect, whole] = isProjected ? ['resends', cold(direct)] : ['same', sent];
  return {
    model: aCall().model,
    priceFactor: 1,
    currency,
    strategy: 'auto',
    level: 'balanced',
    cachedUntil,
    effects: { compress: effect, off: effect, direct: effect },
    periods: [
      { until: cachedUntil, asItIs: sent, compress: whole, off: whole, direct: whole },
      { until: null, asItIs: cold(sent), compress: cold(direct), off: cold(direct), direct: cold(direct) },
    ],
    baselineWhenCold: cold(direct),
  };
}
