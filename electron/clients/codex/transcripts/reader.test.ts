import { fuzzRuns } from '../../../../test/support/fuzz.ts';
import { join } from 'node:path';
import { gzipSync, zstdCompressSync } from 'node:zlib';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { throwawayFolder } from '../../../../test/support/folders.ts';
import { RolloutWriter } from '../../../../test/support/rollouts.ts';
import { replayRecording } from '../../../analysis/replay/replay.ts';
import { READ_LIMITS } from '../../../analysis/transcripts/lines.ts';
import { readTranscript } from '../../../analysis/transcripts/read.ts';
import { DEFAULT_POLICY } from '../../../store/default-policy.ts';

function read(content, { name = 'rollout.jsonl', ...limits } = {}) {
  return readTranscript(join(throwawayFolder({ [name]: content }), name), { ...READ_LIMITS, ...limits });
}

const recordingOf = async (writer) => (await read(writer.text())).recordings[0];
const typesIn = (messages) => messages.flatMap(({ content }) => content.map(({ type }) => type));
const writer = new RolloutWriter().prompt('Répare le panier 🛒', 2);
const clean = writer.text();

test('each report of tokens is a call, with the items before it', async () => {
  const { calls, ...recording } = await recordingOf(writer);
  expect(recording).toMatchObject({ client: 'codex', sessionId: writer.id, project: '/work/shop' });
  expect(recording.traits).toMatchObject({ effort: 'high', toolsCalled: ['exec_command'] });
  expect(calls.map(({ prompt }) => prompt)).toEqual(['Répare le panier 🛒', null, null]);
  expect(calls.map(({ input }) => typesIn(input))).toEqual([['text'], ['tool_result'], ['tool_result']]);
  expect(calls[1]).toMatchObject({ model: 'gpt-6.3-astra', usage: { input: 200, cacheRead: 12_000, output: 100 } });
});

describe('a file as people save it', () => {
  test.each([
    ['zstd, as Codex compresses an old one', zstdCompressSync(clean)],
    ['gzip', gzipSync(clean)],
    ['a byte order mark, CRLF and blank lines', `\uFEFF${clean.replaceAll('\n', '\r\n\r\n')}`],
    ['UTF-16', Buffer.from(`\uFEFF${clean}`, 'utf16le')],
    ['all of it twice', clean + clean],
  ])('reads the same with %s', async (_, content) => {
    expect(JSON.stringify(await read(content))).toBe(JSON.stringify(await read(clean)));
  });

  test('a damaged line costs that line, and is named', async () => {
    const lines = clean.replace('"input_tokens":12200', '"input_tokens":"12,200"').split('\n');
    const name = `rollout-2026-12-30T10-00-00-${writer.id}.jsonl`;
    const { recordings, warnings } = await read(lines.with(0, lines[0].slice(0, 40)).join('\n'), { name });
    expect(recordings).toMatchObject([{ client: 'codex', sessionId: writer.id, calls: { length: 2 } }]);
    expect(warnings).toEqual([
      'line 1 is half-written or not JSON',
      'line 12 is a report of tokens in an unknown form, which is not counted',
    ]);
  });

  test('one whose compressed data was cut short says so', async () => {
    await expect(read(zstdCompressSync(clean).subarray(0, 200))).rejects.toThrow('damaged or cut short');
  });

  test('one that is too large once unpacked is refused', async () => {
    await expect(read(zstdCompressSync(clean.repeat(400)), { fileBytes: 2 ** 20 })).rejects.toThrow('limit of 1 MB');
  });
});

test('a report that is sent again is no call, also in the next turn', async () => {
  const repeating = new RolloutWriter().prompt('One', 1).repeatCount().startTurn('Two').repeatCount().command();
  expect((await recordingOf(repeating)).calls.map(({ prompt }) => prompt)).toEqual(['One', null, 'Two']);
});

test('an interrupted reply is history, and its call is answered as Codex answers it', async () => {
  const call = { type: 'function_call', name: 'exec_command', call_id: 'cut', arguments: '{"cmd":"sleep 9"}' };
  const { calls } = await recordingOf(new RolloutWriter().startTurn('One').item(call).prompt('Two', 0));
  expect(calls).toMatchObject([{ prompt: 'Two' }]);
  expect(typesIn(calls[0].input)).toEqual(['text', 'tool_use', 'tool_result', 'text']);
});

test("auto-review's thread is side calls of its session, and fast mode costs double", async () => {
  const review = new RolloutWriter({ session_id: 'root', source: { subagent: { other: 'guardian' } } });
  review.add('event_msg', { type: 'thread_settings_applied', thread_settings: { service_tier: 'priority' } });
  expect(await recordingOf(review.prompt('Judge this.', 0))).toMatchObject({
    sessionId: 'root',
    conversationId: 'main',
    calls: [{ kind: 'side', priceFactor: 2, prompt: null }],
  });
});

test('whatever its records hold, it is read, and can be replayed', async () => {
  const { records } = new RolloutWriter().prompt('One', 3).add('compacted', { message: 'So far.' }).prompt('Two');
  const change = fc.record({ at: fc.nat(records.length - 1), field: fc.nat(), value: fc.jsonValue({ maxDepth: 2 }) });
  const property = fc.asyncProperty(fc.array(change, { maxLength: 8 }), async (changes) => {
    const changed = structuredClone(records);
    for (const { at, field, value } of changes) {
      const names = Object.keys(changed[at].payload);
      changed[at].payload[names[field % names.length]] = value;
    }
    const { recordings } = await read(changed.map((record) => JSON.stringify(record)).join('\n'));
    for (const recording of recordings)
      expect(replayRecording(recording, { ...DEFAULT_POLICY, strategy: 'constant' })).toHaveLength(
        recording.calls.length,
      );
  });
  await fc.assert(property, { seed: 23, numRuns: fuzzRuns(60) });
});
