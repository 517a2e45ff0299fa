// What a session sent upstream and wrote to the ledger, in a form that is the same on every run.
import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { z } from 'zod';
import { blocksOf, textOf } from '../../electron/core/history/wire.ts';
import { sessionsApi } from '../../shared/api/sessions.ts';
import type { Scene } from './scene.ts';

const fields = (names: string) => Object.fromEntries(names.split(' ').map((name) => [name, z.unknown()]));
const usage = z.object(fields('input cacheRead cacheWrite5m cacheWrite1h output'));
/** The order of a sum may change its last digits. */
const dollars = z.number().transform((value) => Math.round(value * 1e8) / 1e8);

/** The first release's fields. Parsing drops any other, so a new field moves no value. */
const releasedRow = z.object({
  ...fields('at sessionId conversationId agentType kind project firstPrompt model login status priceFactor'),
  ...fields('contextTokens baselineContextTokens strategy level refetch cacheMiss'),
  usage,
  extraUsage: z.array(z.object({ model: z.string(), usage })),
  estimates: z.object({
    direct: usage,
    compressed: usage,
    cached: usage,
    auto: usage.optional(),
    restore: usage.optional(),
  }),
  compressedByRule: z
    .record(z.string(), z.number())
    .transform((rules) => Object.entries(rules).sort(([a], [b]) => (a < b ? -1 : 1))),
  decision: z.object(fields('action reason detail')),
});
const releasedCosts = z.object({
  costUsd: dollars,
  baselineUsd: dollars,
  savedByLayer: z.object({ compression: dollars, lifetime: dollars, projection: dollars }),
  wouldSaveUsd: dollars,
  restoreUsd: dollars,
});

/** Numbers values in the order of their first appearance. */
function numberIn(seen: Map<string, number>, value: string): number {
  if (!seen.has(value)) seen.set(value, seen.size);
  return seen.get(value);
}

export type Trace = Awaited<ReturnType<typeof traceOf>>;

export async function traceOf({ api, dataDir, ledger, incidents, control }: Scene) {
  const [signatures, paths] = [new Map<string, number>(), new Map<string, number>()];
  const savedPath = new RegExp(`${dataDir}/saved/[\\w-]+/[\\w-]+\\.\\w+`, 'g');
  // A signature holds a random id, and a saved file's name may be a digest of text that names the data folder.
  const steady = (text: string) =>
    text
      .replace(/"signature":"[^"]+"/g, (signature) => `"signature":"${numberIn(signatures, signature)}"`)
      .replace(savedPath, (path) => `/saved/${numberIn(paths, path)}`)
      .replace(/(?<=The calls are whole in )[\w-]{10}\.txt/g, 'a file')
      .replaceAll(dataDir, '/data');

  const requests = api.received.map(({ route, status, headers, raw }) => ({
    route,
    status,
    beta: headers['anthropic-beta'] ?? '',
    body: steady(String(raw)),
  }));
  // A file may name further files, which this loop then reaches too.
  const saved: string[] = [];
  for (const path of paths.keys()) saved.push(steady(readFileSync(path, 'utf8')));

  const stored = new Map();
  for (const sessionId of new Set(ledger.map((call) => call.sessionId))) {
    stored.set(sessionId, (await control().call(sessionsApi.calls, { sessionId })).calls);
  }
  const rows = ledger.map((call) => ({
    ...releasedRow.parse(call),
    costs: releasedCosts.nullable().parse(stored.get(call.sessionId).shift().costs),
  }));
  return { requests, saved, rows, incidents: incidents.map(({ kind }) => kind) };
}

const digest = (text: string): string => hash('sha256', text).slice(0, 8);

/** A long text is told by its two ends, its length and a digest, so that any change to it still shows. */
function inBrief(text: string): string {
  const line = (part: string) => JSON.stringify(part).slice(1, -1);
  if (text.length <= 420) return line(text);
  return `${line(text.slice(0, 90))} … ${line(text.slice(-50))} (${text.length} characters, ${digest(text)})`;
}

/** A line for each block of a request's messages, and which of them carry a cache marker. */
function blocksIn(body: string): { lines: string[]; markers: string } {
  const blocks = JSON.parse(body).messages.flatMap(({ role, content }) =>
    blocksOf(content).map((block) => ({ role, block })),
  );
  const lines = blocks.map(({ role, block }) => {
    const text = block.type === 'tool_use' ? `${block.name} ${JSON.stringify(block.input)}` : textOf(block);
    return `${role} ${block.type}${block.is_error ? ' (failed)' : ''} ${inBrief(text)}`.trimEnd();
  });
  const markers = blocks.flatMap(({ block: { cache_control } }, index) =>
    cache_control ? `${index} for ${cache_control.ttl ?? '5m'}` : [],
  );
  return { lines, markers: markers.join(', ') || 'none' };
}

/** Each request is written as what it changes in the one before. Its digest covers every byte. */
export function reportOf({ requests, saved, rows, incidents }: Trace): string {
  let before: string[] = [];
  const sent = requests.flatMap(({ route, status, beta, body }, index) => {
    const { lines, markers } = blocksIn(body);
    const same = [...lines, undefined].findIndex((line, at) => line === undefined || line !== before[at]);
    before = lines;
    return [
      `request ${index}: ${route} ${status}, markers ${markers}, digest ${digest(beta + body)}`,
      ...(same > 0 ? [`  the first ${same} blocks of the last request`] : []),
      ...lines.slice(same).map((line) => `  ${line}`),
    ];
  });
  return [
    ...sent,
    ...saved.map((text, index) => `saved ${index}: ${inBrief(text)}`),
    ...rows.map((row, index) => {
      const { kind, decision, contextTokens, baselineContextTokens, costs } = row;
      const figures = `${contextTokens} tokens of ${baselineContextTokens}, $${costs?.costUsd} of $${costs?.baselineUsd}`;
      return `row ${index}: ${kind} ${String(decision.action)} ${String(decision.reason)}, ${figures}, digest ${digest(JSON.stringify(row))}`;
    }),
    ...incidents.map((kind) => `incident ${kind}`),
    '',
  ].join('\n');
}
