import { expect, test } from 'vitest';
import { NO_USAGE } from '../../../shared/usage.ts';
import { NO_TRAITS } from '../../core/use/traits.ts';
import { mergeUse } from './ledger-use.ts';

const call = (at, kind, input, more = {}) => ({ at, kind, usage: { ...NO_USAGE, input }, ...more });
const conversation = (...calls) => ({ ...NO_TRAITS, sessionId: 'one', conversationId: 'main', calls });
const callsOf = (transcripts, ledger) => mergeUse(transcripts, [ledger]).flatMap(({ calls }) => calls);

test('a call that is no turn counts once, whether the transcript, the ledger or both have it', () => {
  const written = [
    conversation(call(5, 'side', 50), call(25, 'side', 70)),
    conversation(call(10, 'turn', 100), call(20, 'compaction', 200)),
  ];
  const ledger = conversation(
    call(11, 'turn', 100),
    call(21, 'compaction', 200),
    call(26, 'side', 70),
    call(30, 'side', 9),
  );
  expect(callsOf(written, ledger).map(({ at }) => at)).toEqual([5, 11, 21, 26, 30]);
});

test("in a session that began before connecting, Plateau's checkpoint is still no break", () => {
  const written = conversation(call(1, 'turn', 900), call(2, 'turn', 300, { rewrite: { cause: 'other' } }));
  const ledger = conversation(call(3, 'turn', 300, { rewrite: { cause: 'checkpoint' } }));
  expect(callsOf([written], ledger).map(({ rewrite }) => rewrite?.cause)).toEqual([undefined, 'checkpoint']);
});
