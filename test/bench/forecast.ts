// How long a forecast takes: npm run bench:one -- forecast
import { LISTED } from '../../electron/models/catalog.ts';
import { createForecaster } from '../../electron/accounting/forecasts/forecaster.ts';
import { readAdaptation, REMEMBERED_PROMPTS } from '../../electron/accounting/forecasts/learning.ts';
import { predict } from '../../electron/core/predictor/predict.ts';
import { quantile } from '../../electron/core/predictor/statistics.ts';
import { openStore } from '../../electron/store/store.ts';
import { throwawayFolder } from '../support/folders.ts';
import { cleanUp } from '../support/service.ts';

const SENTENCE = 'Refactor the billing module, fix the failing tests in src/cart.ts, and then update the docs. ';
const PROMPTS = { 'one sentence': SENTENCE, 'a 1 MB prompt': SENTENCE.repeat(1e6 / SENTENCE.length) };

const store = openStore(throwawayFolder());
const forecaster = createForecaster({ store, events: { publish() {} }, onErase() {} });

function progress(prompt: string, run: number, callsSoFar = 0) {
  const session = { sessionId: `${prompt.length} ${Math.floor(run / 20)}`, project: '/shop', model: 'claude-opus-5-6' };
  return { ...session, prompt, promptKey: `${run}`, promptIndex: run % 20, callsSoFar, contextTokens: 80_000, at: run };
}

function time(name: string, runs: number, work: (run: number) => unknown) {
  const times = Array.from({ length: runs }, (_, run) => {
    const start = performance.now();
    work(run);
    return performance.now() - start;
  }).sort((a, b) => a - b);
  console.log(
    `${name.padEnd(52)} p50 ${quantile(times, 0.5).toFixed(3)} ms, p99 ${quantile(times, 0.99).toFixed(3)} ms`,
  );
}

time('storing and learning a finished prompt', REMEMBERED_PROMPTS, (run) =>
  forecaster.observe(progress(SENTENCE.repeat(3), run, run % 9), true),
);
time(`loading what ${REMEMBERED_PROMPTS} prompts taught`, 10, () => store.read(readAdaptation));
for (const [name, text] of Object.entries(PROMPTS)) {
  time(`predict, ${name}`, 1000, () => predict({ text }, { adaptation: forecaster.adaptation(), prices: LISTED }));
  time(`before a request leaves, first call, ${name}`, 1000, (run) => forecaster.callsToCome(progress(text, run)));
  time(`before a request leaves, later calls, ${name}`, 1000, (run) =>
    forecaster.callsToCome(progress(text, 999, run % 50)),
  );
}
store.close();
await cleanUp();
