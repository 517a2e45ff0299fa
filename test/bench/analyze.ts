// How fast `analyze` is, and whether its memory grows with the files: npm run bench:one -- analyze FOLDER [COPIES]
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { analyze } from '../../electron/analysis/analyze.ts';
import { findTranscripts } from '../../electron/analysis/transcripts/find.ts';
import { DEFAULT_POLICY } from '../../electron/store/default-policy.ts';
import { USUAL_STRATEGIES } from '../../shared/api/analysis.ts';
import { CLAUDE_PLAN_WEIGHTS } from '../../electron/clients/claude/plan.ts';
import { throwawayFolder } from '../support/folders.ts';
import { cleanUp } from '../support/service.ts';

const [source, copies = '2'] = process.argv.slice(2);
if (!source) throw new Error('Name a folder of transcripts.');

// Each copy gets ids of its own, so that it counts as other sessions.
const folder = throwawayFolder();
const { files } = await findTranscripts([source]);
let megabytes = 0;
for (let copy = 0; copy < Number(copies); copy++) {
  for (const [index, { path }] of files.entries()) {
    const text = (path.endsWith('.gz') ? gunzipSync(readFileSync(path)) : readFileSync(path)).toString();
    writeFileSync(join(folder, `${copy}-${index}.jsonl`), text.replace(/"(id":"msg_|sessionId":")/g, `"$1${copy}`));
    megabytes += Buffer.byteLength(text) / 1e6;
  }
}

const started = { at: performance.now(), cpu: process.cpuUsage() };
let peak = 0;
const sampler = setInterval(() => (peak = Math.max(peak, process.memoryUsage.rss())), 50);
function onProgress({ files: done }) {
  if (done === 0 || done % files.length !== 0) return;
  console.log(`files ${done - files.length + 1} to ${done}: at most ${Math.round(peak / 1e6)} MB resident`);
  peak = 0;
}
const plan = { weights: CLAUDE_PLAN_WEIGHTS, limits: [] };
const method = { strategies: USUAL_STRATEGIES, policy: { ...DEFAULT_POLICY, currency: 'list' }, plan } as const;
const { analysis } = await analyze([folder], { claude: method, codex: method }, { onProgress });
clearInterval(sampler);

const { user, system } = process.cpuUsage(started.cpu);
const per100 = (ms: number) => ((ms / 1000) * (100 / megabytes)).toFixed(1);
console.log(`${Math.round(megabytes)} MB, ${analysis.total.calls} calls, strategies ${analysis.strategies.join(', ')}`);
console.log(
  `for each 100 MB: ${per100(performance.now() - started.at)} s, and ${per100((user + system) / 1000)} s of processor time`,
);
await cleanUp();
