import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import * as command from './command.ts';

const startCommand = (model, task, options = []) =>
  command.startCommand({ command: { program: ['plateau'], options } }, { model, effort: 'e' }, task);

test("tabs survive, a subcommand's name stays a task, and the data folder is named", () => {
  expect(argumentsOf(startCommand('m', 'a\t\tb')).at(-1)).toBe('a\t\tb');
  expect(startCommand('m', 'a\tb')).not.toContain('\t');
  expect(argumentsOf(startCommand('m', 'update', ['--data-dir', '/my data']))).toEqual([
    'run',
    '--data-dir',
    '/my data',
    '--',
    '--model',
    'm',
    '--effort',
    'e',
    'update ',
  ]);
});

function argumentsOf(line) {
  const printed = execFileSync('/bin/sh', ['-c', `plateau() { printf '%s\\0' "$@"; }; ${line}`], { env: {} });
  return printed.toString().split('\0').slice(0, -1);
}

test('a shell passes the task on as typed', () => {
  const task = `it's "$HOME"; \`echo a\` $(echo b) \\ !\nsecond line`;
  expect(argumentsOf(startCommand('m', task))).toEqual(['run', '--', '--model', 'm', '--effort', 'e', task]);
});

test('a task cannot pass for an option, or send the terminal a control code', () => {
  expect(argumentsOf(startCommand('m', '--help\u001b[201~me'))).toEqual([
    'run',
    '--',
    '--model',
    'm',
    '--effort',
    'e',
    '--',
    '--help [201~me',
  ]);
});
