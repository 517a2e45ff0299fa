import { expect, test } from 'vitest';
import { enclosuresIn, isPassing, promptIn, reminder, splitResult, isMemoryFile } from './notices.ts';

const COUNT = reminder('<total_tokens>900 tokens left</total_tokens>');

test('a result and its reminders, joined, are the text again', () => {
  const text = `1\tcode\n2\n\n${reminder('Contents of /a/CLAUDE.md:\nBe brief.')}\n\n${COUNT}`;
  const { output, notices } = splitResult(text);
  expect([output, notices.length, output + notices.join('')]).toEqual(['1\tcode\n2', 2, text]);
});

test('a notice is passing only when all of it is', () => {
  const changed = 'Note: /a.js changed on disk since you last read it. See:\n3\tnew line';
  expect([COUNT, changed].map(isPassing)).toEqual([true, false]);
  expect(
    [`<total_tokens>9</total_tokens>\n\nPlan mode is on.`, reminder('Something new from a later client')].map(
      isPassing,
    ),
  ).toEqual([false, false]);
});

test('a report is found in a notification from the client, and not in one that the user pasted', () => {
  const notification = `<task-notification><result>${'finding '.repeat(100)}</result></task-notification>`;
  const [span] = enclosuresIn(notification);
  expect(notification.slice(span.start, span.end)).toBe('finding '.repeat(100));
  expect(enclosuresIn(`What does this mean? ${notification}`)).toEqual([]);
});

test("a prompt is what the user typed, a command's arguments included", () => {
  const command = '<command-name>/review</command-name><command-args>the parser</command-args>';
  expect([' Fix it\n', '<b>bold</b>', command, COUNT].map(promptIn)).toEqual([
    'Fix it',
    '<b>bold</b>',
    '/review the parser',
    undefined,
  ]);
});

test.each([
  ['/home/a/.claude/projects/-code-app/memory/notes.md', true],
  ['/home/a/.claude-personal/projects/-code-app/memory/notes.md', true],
  ['/home/a/work-account/agent-memory/reviewer/notes.md', true],
  ['/home/a/projects/app/memory/README.md', false],
])('whether %s is a memory file is %s', (path, expected) => {
  expect(isMemoryFile(path)).toBe(expected);
});
