// What a session sent upstream and wrote to the ledger, in a form that is the same on every run.
import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { z } from 'zod';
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
  const savedPath = new RegExp(`${dataDir}/saved/[\\w-]+/([a-z]+)-[\\w-]+\\.\\w+`, 'g');
  // A signature holds a random id, and a saved file's name may be a digest of text that names the data folder.
  const steady = (text: string) =>
    text
      .replace(/"signature":"[^"]+"/g, (signature) => `"signature":"${numberIn(signatures, signature)}"`)
      .replace(savedPath, (path, kind) => `/saved/${kind}-${numberIn(paths, path)}`)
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

const digest = (text: string): string => hash('sha256', text).slice(0, 12);

/** One line for each request, saved file and row, with enough in plain words to show what a change did. */
export function digestsOf({ requests, saved, rows, incidents }: Trace): string {
  return [
    ...requests.map(
      ({ route, status, beta, body }, index) =>
        `request ${index} ${digest(beta + body)} ${route} ${status} ${body.length} characters`,
    ),
    ...saved.map((text, index) => `saved ${index} ${digest(text)} ${text.length} characters`),
    ...rows.map((row, index) => {
      const { kind, decision, contextTokens } = row;
      return `row ${index} ${digest(JSON.stringify(row))} ${kind} ${String(decision.action)} ${String(decision.reason)} ${contextTokens} tokens`;
    }),
    ...incidents.map((kind) => `incident ${kind}`),
    '',
  ].join('\n');
}

/** The trace as files to compare with `diff -r`. A line break inside a text is written as one. */
export function filesOf({ requests, saved, rows }: Trace): Record<string, string> {
  const readable = (value: unknown) => `${JSON.stringify(value, null, 1).replaceAll('\\n', '\\n\n')}\n`;
  const bodies = requests.flatMap(({ body }, index) => [
    [`request-${index}.txt`, readable(JSON.parse(body))],
    [`raw/request-${index}.json`, body],
  ]);
  const files = saved.map((text, index) => [`saved-${index}.txt`, text]);
  return { ...Object.fromEntries([...bodies, ...files]), 'rows.txt': readable(rows) };
}
