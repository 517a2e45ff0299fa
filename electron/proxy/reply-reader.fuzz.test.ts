import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { fuzzRuns } from '../../test/support/fuzz.ts';
import { events } from '../../test/support/http.ts';
import { MessagesReply } from '../clients/claude/wire/reply.ts';
import { ReplyReader } from './reply-reader.ts';

const cuts = fc.array(fc.nat(), { maxLength: 40 });
const count = fc.nat(2_000_000);
const anyText = fc.string({ unit: 'binary', minLength: 1 });

function readInPieces(bytes: Uint8Array, at: number[], type = 'text/event-stream') {
  const reader = new ReplyReader(new MessagesReply(200), 200, type);
  const ends = [...at.map((cut) => cut % (bytes.length + 1)).sort((a, b) => a - b), bytes.length];
  ends.forEach((end, index) => reader.feed(Buffer.from(bytes.subarray(ends[index - 1] ?? 0, end))));
  return reader.summary();
}

test('a stream reads the same however it is split, whatever its line ends and its text', async () => {
  const blocks = fc.array(fc.record({ text: anyText, signature: anyText }), { maxLength: 5 });
  const property = fc.property(
    count,
    count,
    blocks,
    fc.constantFrom('\n', '\r\n'),
    cuts,
    (input, output, parts, eol, at) => {
      const stream = events(
        { type: 'message_start', message: { usage: { input_tokens: input, output_tokens: 1 } } },
        ...parts.flatMap(({ text, signature }, index) => [
          { type: 'content_block_delta', index, delta: { type: 'thinking_delta', thinking: `${text}\n\ndata: {}` } },
          { type: 'ping' },
          { type: 'content_block_delta', index, delta: { type: 'signature_delta', signature } },
        ]),
        { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage: { output_tokens: output } },
      );
      expect(readInPieces(Buffer.from(stream.replaceAll('\n', eol)), at)).toMatchObject({
        usage: { input, output },
        signatures: parts.map(({ signature }) => signature),
        stopReason: 'end_turn',
      });
    },
  );
  await fc.assert(property, { seed: 1, numRuns: fuzzRuns(300) });
});

test('any bytes, and known fields holding any value, give whole counts of zero or more', async () => {
  const odd = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.integer(), fc.constant(1e308));
  const holding = (fields: Record<string, fc.Arbitrary<unknown>>) =>
    fc.oneof({ arbitrary: fc.record(fields, { requiredKeys: [] }), weight: 4 }, odd);
  const counts = {
    input_tokens: odd,
    output_tokens: odd,
    cache_creation_input_tokens: odd,
    cache_creation: holding({ ephemeral_5m_input_tokens: odd, ephemeral_1h_input_tokens: odd }),
  };
  const iteration = holding({ ...counts, type: fc.constantFrom('message', 'compaction'), model: odd });
  const usage = holding({ ...counts, iterations: fc.array(iteration, { maxLength: 3 }) });
  const block = holding({ type: fc.constantFrom('thinking', 'redacted_thinking'), signature: odd, data: odd });
  const message = holding({
    usage,
    model: odd,
    content: fc.array(block, { maxLength: 3 }),
    error: holding({ message: odd }),
  });
  const type = fc.constantFrom('message_start', 'message_delta', 'content_block_start', 'content_block_delta', 'error');
  const event = holding({ type, message, usage, delta: block, content_block: block, index: odd });
  const piece = fc.oneof(
    fc.uint8Array(),
    event.map((value) => Buffer.from(`\ndata: ${JSON.stringify(value)}\n\n`)),
  );
  const property = fc.property(fc.array(piece), message, cuts, (pieces, whole, at) => {
    const plain = readInPieces(Buffer.from(JSON.stringify(whole)), at, 'application/json');
    for (const summary of [readInPieces(Buffer.concat(pieces), at), plain]) {
      const figures = [summary, ...summary.extraUsage].flatMap((part) => Object.values(part.usage ?? {}));
      expect(figures.filter((figure) => !Number.isInteger(figure) || figure < 0)).toEqual([]);
      expect(summary.signatures.filter((signature) => typeof signature !== 'string')).toEqual([]);
    }
  });
  await fc.assert(property, { seed: 2, numRuns: fuzzRuns(200) });
});
