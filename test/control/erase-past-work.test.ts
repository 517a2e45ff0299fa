// Transcripts outlive what Plateau deletes, and Past work reads them. Nothing deleted may come back from there.
import { afterEach, expect, test } from 'vitest';
import { readFinishedForecasts } from '../../electron/store/forecasts.ts';
import { analysisApi } from '../../shared/api/analysis.ts';
import { dataApi, settingsApi } from '../../shared/api/settings.ts';
import { marksOnDisk, throwawayFolder } from '../support/folders.ts';
import { DAY, startLedger } from '../support/ledger.ts';
import { cleanUp } from '../support/service.ts';
import { TranscriptWriter } from '../support/transcripts.ts';

afterEach(cleanUp);

/** Two sessions that are both in the ledger and in a report. The first made its last call ten days ago. */
async function withReport() {
  let now = Date.now();
  const transcriptOf = (sessionId) => new TranscriptWriter({ sessionId }).prompt(`secret-of-${sessionId}.`, 2).text();
  const folder = throwawayFolder({ 'gone.jsonl': transcriptOf('gone'), 'kept.jsonl': transcriptOf('kept') });
  const { api, add, dataDir, store } = await startLedger({ clock: () => now });
  add({ sessionId: 'gone', at: now, firstPrompt: 'secret-of-gone.' });
  now += 10 * DAY;
  add({ sessionId: 'kept', at: now, firstPrompt: 'secret-of-kept.' });
  const status = () => api.call(analysisApi.status);
  async function analyze() {
    await api.call(analysisApi.start, { folder });
    await expect.poll(async () => (await status()).run.state).toBe('done');
  }
  await analyze();
  expect(marksOnDisk(dataDir)).toEqual(['secret-of-gone', 'secret-of-kept']);
  return {
    api,
    analyze,
    status,
    wait: (days) => (now += days * DAY),
    stored: () => marksOnDisk(dataDir),
    shown: async () => [...new Set(JSON.stringify(await status()).match(/secret-of-\w+/g))],
    learnt: () => store.read((db) => readFinishedForecasts(db, 10)).map(({ sessionId }) => sessionId),
  };
}

test.each([
  ['deleting a session', (api) => api.call(dataApi.deleteSession, { sessionId: 'gone' })],
  ['keeping content for less time', (api) => api.call(settingsApi.update, { retentionDays: 7 })],
  ['keeping figures for less time', (api) => api.call(settingsApi.update, { historyDays: 7 })],
])('%s takes its prompt out of the report, and out of every later one', async (_, erase) => {
  const { api, analyze, status, wait, stored, shown, learnt } = await withReport();
  await erase(api);
  expect([stored(), await shown()]).toEqual([['secret-of-kept'], ['secret-of-kept']]);

  wait(400);
  await api.call(settingsApi.update, { retentionDays: null, historyDays: null });
  await analyze();
  await api.call(analysisApi.seed);
  expect([stored(), await shown(), learnt()]).toEqual([['secret-of-kept'], ['secret-of-kept'], ['kept']]);
  expect((await status()).report.analysis.total.calls).toBe(4);
});

test('after "delete my data" a new report quotes none of the deleted sessions', async () => {
  const { api, analyze, stored, shown } = await withReport();
  await api.call(dataApi.deleteAll, { confirm: true });
  await analyze();
  expect([stored(), await shown()]).toEqual([[], []]);
});

test('a report that retention has removed is no longer shown', async () => {
  const { api, wait, stored, shown } = await withReport();
  wait(2);
  await api.call(settingsApi.update, { retentionDays: 1 });
  expect([stored(), await shown()]).toEqual([[], []]);
});
