import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { throwawayFolder } from '../../../../test/support/folders.ts';
import { fuzzRuns } from '../../../../test/support/fuzz.ts';
import { TranscriptWriter } from '../../../../test/support/transcripts.ts';
import { replayRecording } from '../../../analysis/replay/replay.ts';
import { DEFAULT_POLICY } from '../../../store/default-policy.ts';
import { TranscriptError } from '../../../analysis/transcripts/lines.ts';
import { readTranscript } from '../../../analysis/transcripts/read.ts';

const junk = fc.jsonValue({ maxDepth: 1 });
/** Mostly a value that makes sense, and sometimes anything. */
const mostly = (...values) =>
  fc.oneof({ arbitrary: fc.constantFrom(...values), weight: 6 }, { arbitrary: junk, weight: 1 });
const id = mostly('a', 'b', 'c', 'd');
const block = fc.record({
  type: mostly('text', 'tool_use', 'tool_use', 'tool_result', 'tool_result', 'thinking', 'image'),
  text: mostly('Fix it', ' '),
  id,
  tool_use_id: id,
  name: mostly('Read', 'Edit', 'Bash'),
  input: mostly({ file_path: 'a' }, { command: 7 }),
  content: mostly('1\tline', [{ type: 'text', text: 7 }, null]),
  signature: mostly('s', ''),
});
const record = fc.record(
  {
    type: mostly('user', 'user', 'assistant', 'assistant', 'attachment', 'system'),
    subtype: mostly('compact_boundary'),
    timestamp: mostly('2026-06-01T09:00:00Z', 'soon'),
    isSidechain: mostly(false, false, false, true),
    attachment: mostly({ type: 'date' }, { type: 'queued_command', prompt: 'Stop' }),
    rendered: mostly([{ content: 'Note' }], [null]),
    renderedRole: mostly('system', 'user'),
    message: fc.record({
      id: mostly('m1', 'm2', 'm3', 'm4', 'm5', 'm6'),
      model: mostly('claude-opus-5-6', 'claude-sonnet-4-6'),
      usage: mostly({ input_tokens: 5 }, { output_tokens: -1, cache_creation: 3 }),
      content: fc.oneof(fc.array(block, { maxLength: 3 }), mostly('Go')),
    }),
  },
  { requiredKeys: ['type', 'message'] },
);

async function expectUsable(path, content) {
  writeFileSync(path, content);
  const { recordings } = await readTranscript(path).catch((error) => {
    expect(error).toBeInstanceOf(TranscriptError);
    return { recordings: [] };
  });
  for (const recording of recordings) {
    const used = recording.calls.flatMap(({ reply }) =>
      reply.filter(({ type }) => type === 'tool_use').map(({ id }) => id),
    );
    expect(new Set(used).size).toBe(used.length);
    recording.calls.forEach(({ input: [{ role, content }], reply, fresh, usage, at }, index) => {
      const open = (fresh ? [] : (recording.calls[index - 1]?.reply ?? [])).filter(({ type }) => type === 'tool_use');
      expect(role).toBe('user');
      expect(content.filter(({ type }) => type === 'tool_result')).toEqual(content.slice(0, open.length));
      expect(content.slice(0, open.length).map(({ tool_use_id }) => tool_use_id)).toEqual(open.map(({ id }) => id));
      expect(Math.min(content.length, reply.length)).toBeGreaterThan(0);
      expect([at, ...Object.values(usage)].every((value) => Number.isFinite(value) && value >= 0)).toBe(true);
    });
    expect(replayRecording(recording, { ...DEFAULT_POLICY, strategy: 'constant' })).toHaveLength(
      recording.calls.length,
    );
  }
}

test('records of any shape, in any order, give calls that are paired and can be replayed', async () => {
  const path = join(throwawayFolder(), 'session.jsonl');
  const property = fc.asyncProperty(fc.array(record, { maxLength: 30, size: 'max' }), (records) =>
    expectUsable(path, records.map((each) => JSON.stringify(each)).join('\n')),
  );
  await fc.assert(property, { seed: 1, numRuns: fuzzRuns(150) });
});

test('so does a real transcript with bytes changed and its end cut off', async () => {
  const path = join(throwawayFolder(), 'session.jsonl');
  const whole = Buffer.from(new TranscriptWriter().prompt('Go', 4).pause().prompt('More', 3).text());
  const changes = fc.array(fc.tuple(fc.nat(whole.length - 1), fc.nat(255)), { maxLength: 12 });
  const property = fc.asyncProperty(changes, fc.nat(whole.length), (bytes, end) => {
    const damaged = Buffer.from(whole);
    for (const [at, value] of bytes) damaged[at] = value;
    return expectUsable(path, damaged.subarray(0, end));
  });
  await fc.assert(property, { seed: 2, numRuns: fuzzRuns(100) });
});
