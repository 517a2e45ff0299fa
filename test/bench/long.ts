// One very long session through the built service, beside a proxy that changes nothing, on the same bodies.
// Usage: npm run bench:one -- long [CALLS]
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, statSync } from 'node:fs';
import { quantile } from '../../electron/core/predictor/statistics.ts';
import { dataPaths } from '../../electron/install/data-folder.ts';
import { ScriptedClient } from '../../electron/lab/mock/client.ts';
import { createClient } from '../../shared/api/client.ts';
import { sessionsApi } from '../../shared/api/sessions.ts';
import { source } from '../support/chores.ts';
import { bareUpstream, events, STREAM, send } from '../support/http.ts';
import { builtCommand, cleanUp, onCleanUp, spawnService } from '../support/service.ts';

const calls = Number(process.argv[2] ?? 3000);
const TOKENS_A_BYTE = 0.4;
const PIPE = `
  const http = require('node:http');
  const server = http.createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray());
    const options = { method: 'POST', headers: request.headers };
    http.request(process.argv[1] + request.url, options, (reply) => reply.pipe(response.writeHead(200, reply.headers))).end(body);
  });
  server.listen(0, '127.0.0.1', () => console.log(server.address().port));`;

let arrivedAt = 0;
/** It bills by size alone: a request that is no smaller than the last is taken to extend it. */
async function billingUpstream() {
  let before = 0;
  const answer = (response, _request, body: Buffer) => {
    arrivedAt = performance.now();
    const tokens = Math.round(body.length * TOKENS_A_BYTE);
    const read = tokens >= before ? before : 0;
    before = tokens;
    const usage = { cache_read_input_tokens: read, cache_creation_input_tokens: tokens - read, output_tokens: 200 };
    response
      .writeHead(200, STREAM)
      .end(events({ type: 'message_start', message: { usage } }, { type: 'message_stop' }));
  };
  return (await bareUpstream(answer, { keep: false })).url;
}

/** Reads, edits and test runs over 150 files, with a prompt every 15 calls. */
function roundOf(call: number) {
  const [id, file_path] = [`toolu_${call}`, `/work/app/file${(call >> 2) % 150}.js`];
  if (call % 15 === 14)
    return [
      { role: 'assistant', content: `Step ${call} is done.` },
      { role: 'user', content: `Go on to part ${call}.` },
    ];
  const numbered = source(file_path + call, 2000)
    .split('\n')
    .map((line, index) => `${index + 1}\t${line}`)
    .join('\n');
  const [name, input, content] = [
    ['Read', { file_path }, numbered],
    ['Edit', { file_path, old_string: 'const v1 ', new_string: 'let v1 ' }, 'The file has been updated.'],
    ['Bash', { command: 'npm test' }, `${source(id, 800)}\n${call} passed`],
    ['Bash', { command: `git diff ${file_path}` }, source(id, 1000)],
  ][call % 4];
  return [
    { role: 'assistant', content: [{ type: 'tool_use', id, name, input }] },
    { role: 'user', content: [{ type: 'tool_result', tool_use_id: id, content }] },
  ];
}

try {
  const service = await spawnService({ upstream: await billingUpstream(), command: await builtCommand() });
  const pipe = spawn(process.execPath, ['-e', PIPE, await billingUpstream()], { env: {} });
  onCleanUp(() => pipe.kill());
  const urls = {
    plateau: service.proxyUrl,
    pipe: `http://127.0.0.1:${Number(String(await once(pipe.stdout, 'data')))}`,
  };
  const client = new ScriptedClient({ url: '', sessionId: 'session-1', lifetime: '1h' });
  client.type('Work through the parts.');
  const [start, end] = JSON.stringify(client.body([...client.messages, 'MORE'])).split(',"MORE"');
  const delays = { plateau: [], pipe: [] };
  let body = Buffer.alloc(0);
  for (const [name, url] of Object.entries(urls)) {
    const pieces = [Buffer.from(start)];
    for (let call = 0; call < calls; call++) {
      const [reply, answer] = roundOf(call);
      const content = typeof answer.content === 'string' ? [{ type: 'text', text: answer.content }] : answer.content;
      const marked = { ...answer, content: [{ ...content[0], cache_control: { type: 'ephemeral', ttl: '1h' } }] };
      body = Buffer.concat([...pieces, Buffer.from(`,${JSON.stringify(reply)},${JSON.stringify(marked)}${end}`)]);
      pieces.push(Buffer.from(`,${JSON.stringify(reply)},${JSON.stringify({ ...answer, content })}`));
      const startedAt = performance.now();
      await send(url, { body });
      delays[name].push(arrivedAt - startedAt);
    }
  }

  for (const [label, from] of [
    ['all calls', 0],
    ['the last 100', -100],
  ] as const) {
    const levels = (name) =>
      [0.5, 0.99].map((level) =>
        quantile(
          delays[name].slice(from).sort((a, b) => a - b),
          level,
        ).toFixed(1),
      );
    console.log(
      `${label}, p50 and p99 in ms: Plateau ${levels('plateau').join(', ')}; pipe ${levels('pipe').join(', ')}`,
    );
  }
  const { session } = await createClient({ url: service.controlUrl, token: service.token }).call(sessionsApi.get, {
    sessionId: 'session-1',
  });
  const peak =
    process.platform === 'linux' && /VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${service.pid}/status`, 'utf8'))?.[1];
  const megabytes = {
    body: body.length / 1e6,
    database: statSync(dataPaths(service.dataDir).database).size / 1e6,
    peak: Number(peak) / 1024,
  };
  console.log({ checkpoints: session.checkpoints, lastContext: session.contextTokens, megabytes });
} finally {
  await cleanUp();
}
