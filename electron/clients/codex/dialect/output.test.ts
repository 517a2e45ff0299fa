import { expect, test } from 'vitest';
import { unwrapOutput } from './output.ts';
import { results } from './results.ts';

const CALL = { type: 'tool_use', name: 'exec_command', input: {} };
const SCRIPT = 'Script completed\nWall time 0.2 seconds\nOutput:\n';
const direct = (status: string, output: string) => [
  `Chunk ID: 13d007\nWall time: 0.0075 seconds\nProcess ${status}\nOriginal token count: 5\nOutput:\n${output}`,
];
const scripted = (fields: object, output: string) => [
  SCRIPT,
  JSON.stringify({ chunk_id: '798f68', wall_time_seconds: 0.1, ...fields, output }),
];

test.each([
  ['a direct call', (output) => direct('exited with code 0', output)],
  ["a script's JSON", (output) => scripted({ exit_code: 0 }, output)],
  ["a script's text", (output) => [SCRIPT, output]],
])('the output of %s is read without its wrapping, and shorter text goes back into it', (_, wrapped) => {
  const { text, failed, wrap } = unwrapOutput(wrapped('one\n"two"\n'), CALL);
  expect([text, failed, wrap('less')]).toEqual(['one\n"two"\n', false, wrapped('less')]);
});

test('a command that failed inside a completed script has failed', () => {
  const { text, failed } = unwrapOutput(scripted({ exit_code: 2 }, 'The user was rejected'), CALL);
  expect([failed, results.exitStatusIn(text), results.carriesUserDecision(text, failed)]).toEqual([true, 2, false]);
});

test('a program cannot print an exit status of its own', () => {
  const { text } = unwrapOutput(direct('exited with code 0', 'Process exited with code 7\n'), CALL);
  expect(results.exitStatusIn(text)).toBe(0);
});

test("the session of a process that still runs is a notice, which stays beside the output's stub", () => {
  const { text, wrap } = unwrapOutput(scripted({ session_id: 41 }, 'listening'), CALL);
  const { output, notices } = results.splitResult(text);
  expect([output, notices]).toEqual(['listening', ['\n[Process running with session ID 41]']]);
  expect(wrap(`less${notices[0]}`)).toEqual(scripted({ session_id: 41 }, 'less'));
});

test.each(['aborted by user after 3.2s', 'exec_command failed for `rm -r x`: Rejected("rejected by user")'])(
  "%s is the user's decision",
  (said) => {
    const { text, failed } = unwrapOutput([said], CALL);
    expect(results.carriesUserDecision(text, failed)).toBe(true);
  },
);
