// Tells once that a report on advice is out of date. An open page then asks for a new one, which starts the watch again.
// With the page closed nothing asks, and nothing is watched.
import { ALL_CLIENTS } from '../../clients/registry.ts';
import type { ControlContext } from './context.ts';

/** While sessions run, a report is out of date at once. Waiting keeps renewals to a twentieth of the time. */
const WAIT = { leastMs: 2000, timesAsLong: 20, mostMs: 120_000 };

export interface AdviceWatch {
  /** Watches from before the report is begun, so that a change made meanwhile is not missed. */
  from<Report>(makeReport: () => Promise<Report>): Promise<Report>;
}

export function createAdviceWatch(
  { env, events, stopping }: Pick<ControlContext, 'env' | 'events' | 'stopping'>,
  onOutdated: () => void,
): AdviceWatch {
  let stops: (() => void)[] = [];
  let timer: NodeJS.Timeout | undefined;
  let lastTookMs = 0;

  function stop(): void {
    for (const each of stops) each();
    clearTimeout(timer);
    [stops, timer] = [[], undefined];
  }

  function tell(): void {
    stop();
    onOutdated();
  }

  function tellLater(): void {
    timer ??= setTimeout(tell, Math.min(WAIT.mostMs, Math.max(WAIT.leastMs, WAIT.timesAsLong * lastTookMs))).unref();
  }

  stopping.addEventListener('abort', stop);
  return {
    async from(makeReport) {
      stop();
      stops = [
        ...ALL_CLIENTS.map(({ adviser }) => adviser.watch(env, (what) => (what === 'settings' ? tell() : tellLater()))),
        events.subscribe(({ topics }) => (topics.includes('calls') ? tellLater() : undefined)),
      ];
      // The first report reads every transcript, and says little of how long the next will take.
      const [isFirst, start] = [lastTookMs === 0, performance.now()];
      const report = await makeReport();
      lastTookMs = isFirst ? 1 : performance.now() - start;
      return report;
    },
  };
}
