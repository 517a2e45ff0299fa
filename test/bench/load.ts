// The built service under load: its memory, and how long one session can hold up another's stream.
// Usage: npm run bench:one -- load [--sessions 50] [--calls 10000] [--only sessions|bodies|stall|limits]
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { gzipSync } from 'node:zlib';
import { ScriptedClient } from '../../electron/lab/mock/client.ts';
import { startMockApi } from '../../electron/lab/mock/server.ts';
import { read } from '../../electron/lab/mock/steps.ts';
import { quantile } from '../../electron/core/predictor/statistics.ts';
import { LIMITS, MB } from '../../electron/proxy/limits.ts';
import { createClient } from '../../shared/api/client.ts';
import { overviewApi } from '../../shared/api/overview.ts';
import { sessionsApi } from '../../shared/api/sessions.ts';
import { settingsApi } from '../../shared/api/settings.ts';
import { source } from '../support/chores.ts';
import { answerInFull, bareUpstream, open, STREAM, send } from '../support/http.ts';
import { builtCommand, cleanUp, onCleanUp, spawnService } from '../support/service.ts';
import { textIn } from '../support/shown.ts';

const { values } = parseArgs({
  options: {
    sessions: { type: 'string', default: '50' },
    calls: { type: 'string', default: '10000' },
    only: { type: 'string' },
  },
});
const command = await builtCommand();
/** With the system prompt, 200 such rounds come to about 200,000 tokens. */
const TOKENS_A_ROUND = 800;

/** Resident megabytes now, and at most so far. Only Linux keeps the peak. */
function memoryOf(pid: number) {
  const status = `/proc/${pid}/status`;
  const peak = existsSync(status) ? /VmHWM:\s+(\d+)/.exec(readFileSync(status, 'utf8'))?.[1] : undefined;
  const now = execFileSync('ps', ['-o', 'rss=', '-p', String(pid)]).toString();
  return { now: Math.round(Number(now) / 1024), peak: peak ? Math.round(Number(peak) / 1024) : null };
}

async function startMeasured(upstream: string, calls = 1) {
  const service = await spawnService({ upstream, command });
  const mbAtEachTenth = [memoryOf(service.pid).now];
  let done = 0;
  return {
    ...service,
    api: createClient({ url: service.controlUrl, token: service.token }),
    countCall: () => ++done % Math.ceil(calls / 10) === 0 && mbAtEachTenth.push(memoryOf(service.pid).now),
    memory: () => ({ mbAtEachTenth, peakMb: memoryOf(service.pid).peak }),
  };
}

/** A request that carries this many rounds of reading, made with no call. */
function longRequest(name: string, rounds: number, tokensARound: number) {
  const client = new ScriptedClient({ url: '', sessionId: name });
  client.type(`Study ${name}.`);
  for (let round = 0; round < rounds; round++) {
    const id = `toolu_${name}_${round}`;
    const lines = source(id, tokensARound).split('\n');
    const content = lines.map((line, index) => `${index + 1}\t${line}`).join('\n');
    client.messages.push(
      {
        role: 'assistant',
        content: [{ type: 'tool_use', id, name: 'Read', input: { file_path: `/work/app/${round}.js` } }],
      },
      { role: 'user', content: [{ type: 'tool_result', tool_use_id: id, content }] },
    );
  }
  return { headers: { 'x-claude-code-session-id': name }, body: Buffer.from(JSON.stringify(client.body())) };
}

/** Every session reads the same paths, each holding its own text, with no pause between calls. */
async function sessions() {
  const [count, calls] = [Number(values.sessions), Number(values.calls)];
  const rounds = new Map<string, number>();
  let [errors, crossings, largestBodyKb] = [0, 0, 0];
  const mock = await startMockApi({
    keep: false,
    model({ body, headers }) {
      const id = String(headers['x-claude-code-session-id']);
      if (
        textIn(body)
          .match(/owner-\d+-/g)
          ?.some((owner) => owner !== id)
      )
        crossings++;
      rounds.set(id, (rounds.get(id) ?? 0) + 1);
      return read(`/work/app/file${rounds.get(id)}.js`);
    },
  });
  onCleanUp(() => mock.close());
  const service = await startMeasured(mock.url, calls);
  // With so little output to stake, `auto` alone would make hardly a checkpoint here.
  await service.api.call(settingsApi.update, { ceiling: 80_000 });
  const startedAt = performance.now();
  const play = async (_: unknown, index: number) => {
    const sessionId = `owner-${index}-`;
    const client = new ScriptedClient({ url: service.proxyUrl, sessionId });
    client.type(`Study the files of ${sessionId}.`);
    for (let round = 1; round <= calls / count; round++) {
      client.files.set(`/work/app/file${round}.js`, source(`${sessionId}${round}`, TOKENS_A_ROUND));
      await client.step().catch((error) => {
        errors++;
        console.error(String(error));
      });
      const [sent, ...resent] = client.sent.splice(0);
      errors += resent.length;
      largestBodyKb = Math.max(largestBodyKb, Math.round(sent.length / 1024));
      service.countCall();
    }
  };
  await Promise.all(Array.from({ length: count }, play));
  const { today, incidents } = await service.api.call(overviewApi.get);
  process.exitCode ||= errors + crossings + incidents.length > 0 ? 1 : 0;
  const seconds = Math.round((performance.now() - startedAt) / 1000);
  const outcome = {
    recorded: today.calls,
    checkpoints: today.checkpoints,
    errors,
    crossings,
    incidents: incidents.length,
  };
  return { sessions: count, calls, ...outcome, largestBodyKb, seconds, ...service.memory() };
}

/** 500 unrelated requests of 1 MB, eight at a time. */
async function bodies() {
  const upstream = await bareUpstream(answerInFull, { keep: false });
  const service = await startMeasured(upstream.url, 500);
  const pattern = longRequest('NAME', 100, 4000).body.toString();
  let next = 0;
  const sendSome = async () => {
    while (next < 500) {
      const name = `body${next++}`;
      await send(service.proxyUrl, {
        headers: { 'x-claude-code-session-id': name },
        body: pattern.replaceAll('NAME', name),
      });
      service.countCall();
    }
  };
  await Promise.all(Array.from({ length: 8 }, sendSome));
  return service.memory();
}

/** The longest gap in a stream that ticks every 2 ms, while another session's call goes through. */
async function stall() {
  const upstream = await bareUpstream((response, { headers }) => {
    if (!headers['x-ticking']) return answerInFull(response);
    const ticking = setInterval(() => response.write(': tick\n\n'), 2);
    response.writeHead(200, STREAM).once('close', () => clearInterval(ticking));
  });
  const service = await startMeasured(upstream.url);
  let [lastTick, longestGap] = [0, 0];
  const stream = await open(service.proxyUrl, { headers: { 'x-ticking': '1' } });
  stream
    .on('error', () => {})
    .on('data', () => {
      longestGap = Math.max(longestGap, performance.now() - lastTick);
      lastTick = performance.now();
    });
  async function gapDuring(call?: Parameters<typeof send>[1]) {
    await sleep(50);
    longestGap = 0;
    if (call) await send(service.proxyUrl, call);
    await sleep(50);
    return Math.round(longestGap);
  }

  const rows = [];
  for (const rounds of [200, 1000]) {
    const gaps = { none: [], call: [], checkpoint: [], firstSight: [] };
    for (let trial = 0; trial < 7; trial++) {
      const sessionId = `stall${rounds}x${trial}`;
      const [first, second, third] = [2, 1, 0].map((less) => longRequest(sessionId, rounds - less, TOKENS_A_ROUND));
      await send(service.proxyUrl, { headers: first.headers });
      await service.api.call(sessionsApi.choose, { sessionId, strategy: 'compress' });
      gaps.none.push(await gapDuring());
      gaps.firstSight.push(await gapDuring(first));
      gaps.call.push(await gapDuring(second));
      await service.api.call(sessionsApi.choose, { sessionId, strategy: 'project' });
      gaps.checkpoint.push(await gapDuring(third));
      const { decision } = (await service.api.call(sessionsApi.get, { sessionId })).session;
      if (decision?.action !== 'cut') throw new Error(`No checkpoint was made: ${decision?.detail}`);
    }
    const medians = Object.entries(gaps).map(([name, list]) => [
      `${name}Ms`,
      quantile(
        list.sort((a, b) => a - b),
        0.5,
      ),
    ]);
    rows.push({
      bodyKb: Math.round(longRequest('size', rounds, TOKENS_A_ROUND).body.length / 1024),
      ...Object.fromEntries(medians),
    });
  }
  return rows;
}

/** Each on a fresh service, so that the peak is its own. */
async function limits() {
  const upstream = await bareUpstream(answerInFull);
  const tooLarge = Buffer.alloc(LIMITS.bodyBytes + MB, ' ');
  const cases = {
    'declared too large': () => ({ body: tooLarge }),
    'too large, in chunks': () => ({ body: tooLarge, headers: { 'transfer-encoding': 'chunked' } }),
    '10 GB once decompressed': () => ({
      body: Buffer.concat(Array(1000).fill(gzipSync(tooLarge.subarray(0, 10 * MB)))),
      headers: { 'content-encoding': 'gzip' },
    }),
    'nested ten million deep': () => ({ body: `{"messages":[{"role":"user","content":${'['.repeat(10_000_000)}` }),
    'within the limits: 4.4 MB': () => longRequest('usual', 440, 4000),
    'within the limits: 44 MB': () => longRequest('tenfold', 4400, 4000),
  };
  const rows = [];
  for (const [name, make] of Object.entries(cases)) {
    const [service, call] = [await startMeasured(upstream.url), make()];
    const startedAt = performance.now();
    const { status } = await send(service.proxyUrl, call);
    rows.push({ name, status, ms: Math.round(performance.now() - startedAt), peakMb: service.memory().peakMb });
    await service.kill();
  }
  return rows;
}

for (const [name, measure] of Object.entries({ sessions, bodies, stall, limits })) {
  if (values.only && values.only !== name) continue;
  try {
    for (const row of [await measure()].flat()) console.log(name, JSON.stringify(row));
  } finally {
    await cleanUp();
  }
}
