import { describe, expect, test } from 'vitest';
import { compress, type Made } from '../../../test/support/rounds.ts';
import { reminder } from '../../clients/claude/dialect/notices.ts';

const lines = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => line(index)).join('\n');
const bash = (command: string, output: string, extra?): Made => ['Bash', { command }, output, extra];
const PASSES = lines(60, (index) => `--- PASS: TestCase${index} (0.00s)`);
const NOISY = `${'\x1b[32mfetching the same thing again\x1b[0m\n'.repeat(60)}done`;

describe('what goes', () => {
  test('escapes and redraws of a build', () => {
    const output = `${lines(200, (index) => `\x1b[2K${index}%`).replaceAll('\n', '\r')}\r\nfinished`;
    expect(compress(bash('cargo build', output)).rewrite.text).toMatch(/^199%\nfinished\n\[Plateau: .*redrawn/);
  });

  test('a run of one line, counted in its place', () => {
    expect(compress(bash('npm install', `start\n${'waiting for the lock\n'.repeat(100)}end`)).rewrite.text).toBe(
      'start\nwaiting for the lock\n[the line above, 99 more times]\nend',
    );
  });

  test('the passing tests of a long run', () => {
    expect(compress(bash('go test ./...', `${PASSES}\nok  pkg 1s`)).rewrite.text).toMatch(
      /^.*Case0 .*\n\[58 more lines of passing tests\]\n.*Case59 .*\nok {2}pkg 1s\n/,
    );
  });

  test('the padding of JSON, but no digit or space of a value', () => {
    const json = `[\n${lines(40, () => '        {\n            "id": 12345678901234567890, "s": "  a  "\n        },')}\n1]`;
    expect(compress(bash('gh api x', json)).rewrite.text.split('\n')[0]).toBe(
      `[${'{"id": 12345678901234567890, "s": "  a  "},'.repeat(40)}1]`,
    );
  });

  test("the padding of an MCP tool's JSON, unless that may be a file's text", () => {
    const json = JSON.stringify(
      Array.from({ length: 60 }, (_, id) => ({ id, state: 'open' })),
      null,
      4,
    );
    const { text } = compress(['mcp__tracker__list_issues', { team: 'web' }, json]).rewrite;
    expect(JSON.parse(text.split('\n')[0])).toEqual(JSON.parse(json));
    expect(compress(['mcp__tracker__get', { path: 'issues.json' }, json])).toBeUndefined();
  });

  test("the path on each of a file's matches but the first, and nothing of the matches", () => {
    const output = `${lines(30, (index) => `src/some/long/name.ts:${index}:\t  use(a:1:b)  `)}\nsrc/b.ts:7:x`;
    const { text } = compress(['Grep', { pattern: 'use' }, output]).rewrite;
    expect(text.split('\n').slice(0, 2)).toEqual(['src/some/long/name.ts:0:\t  use(a:1:b)  ', ':1:\t  use(a:1:b)  ']);
    expect(text).toContain('\nsrc/b.ts:7:x\n[Plateau:');
  });

  test('a path that the client spells two ways, but not that of another file with the same ending', () => {
    const spelt = (index) => `${index % 2 ? '/home/me/shop/' : ''}src/name.ts-${index + 1}-\tcontext of a match`;
    const output = `${lines(30, spelt)}\nname.ts:7:x`;
    const rows = compress(['Grep', { pattern: 'use' }, output]).rewrite.text.split('\n');
    expect([...rows.slice(0, 3), rows[30]]).toEqual([
      'src/name.ts-1-\tcontext of a match',
      '-2-\tcontext of a match',
      '-3-\tcontext of a match',
      'name.ts:7:x',
    ]);
  });

  test("the padding before a read's line numbers, and nothing after them", () => {
    const read = (pad) => lines(80, (index) => `${`${index + 1}`.padStart(pad)}→\t  same  `);
    expect(compress(['Read', { file_path: '/a' }, read(6)]).rewrite.text).toBe(read(0));
  });

  test('a reminder that is still in view, until the next checkpoint', () => {
    const notice = { role: 'system', content: 'Keep a list of your tasks. '.repeat(20) };
    const { rewrite, leans } = compress(bash('a', ''), notice, bash('b', ''), notice);
    expect([rewrite.text.length < 100, leans]).toEqual([true, true]);
    expect(compress(bash('a', ''), notice)).toBeUndefined();
    const alike = { ...notice, content: `${notice.content}But not now.` };
    expect(compress(bash('a', ''), notice, bash('b', ''), alike, bash('c', ''), notice)).toBeUndefined();
  });
});

describe('what stays exact', () => {
  test.each([
    'cat log.txt',
    'sed -n 1,99p log.txt',
    'make && head -99 log.txt',
    'git show HEAD:log.txt',
    'grep -h x log.txt',
    'grep -n a b.txt; cat log.txt',
  ])('text that came through `%s`', (command) => expect(compress(bash(command, NOISY))).toBeUndefined());

  test.each([
    ['go test -v ./...', `${PASSES}\nok  pkg 1s`],
    ['go test ./... | grep PASS', `${PASSES}\nok  pkg 1s`],
    ['docker compose down -v', `${lines(60, (index) => ` ✔ Volume shop_data_${index}  Removed`)}\n60 tests`],
    ['npm test', `1..60\n${lines(60, (index) => `ok ${index + 1} - keeps row ${index} # SKIP no database`)}`],
    ['./print-config', NOISY],
  ])('lines that `%s` asked for, or whose meaning no rule knows', (command, output) =>
    expect(compress(bash(command, output))).toBeUndefined(),
  );

  test('a read, an error, a failing run, a short output and an unknown tool', () => {
    const steps: Made[] = [
      ['Read', { file_path: '/a' }, lines(99, (index) => `${index + 1}\tthe same line again`)],
      bash('./job', NOISY, { is_error: true }),
      bash('go test | tail', `${PASSES}\n--- \x1b[31mFAIL\x1b[0m: TestLast`),
      bash('./job', 'again\n'.repeat(100)),
      ['mcp__files__read', {}, NOISY],
    ];
    expect(steps.map((step) => compress(step))).toEqual(steps.map(() => undefined));
  });

  test('output that was cut and is asked for again, but not a new run after an edit', () => {
    const run = bash('go test', `${PASSES}\nPASS`);
    const slower = bash('go test', `${PASSES.replaceAll('0.00s', '0.01s')}\nPASS`);
    const write: Made = ['Write', { file_path: '/a', content: '' }, 'ok'];
    expect([compress(run, slower), compress(run, write, run)]).toEqual([undefined, undefined]);
    expect(compress(run, write, slower)).toBeDefined();
  });

  test('what the user typed twice', () => {
    const typed = {
      role: 'user',
      content: reminder(`The user sent a new message while you were working:\n${'Stop now. '.repeat(40)}`),
    };
    expect(compress(bash('a', ''), typed, bash('b', ''), typed)).toBeUndefined();
  });
});
