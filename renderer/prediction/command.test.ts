import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { startCommand } from './command.ts';

function argumentsOf(command) {
  const printed = execFileSync('/bin/sh', ['-c', `plateau() { printf '%s\\0' "$@"; }; ${command}`], { env: {} });
  return printed.toString().split('\0').slice(0, -1);
}

test('a shell passes the task on as typed', () => {
  const task = `it's "$HOME"; \`echo a\` $(echo b) \\ !\nsecond line`;
  expect(argumentsOf(startCommand('m', task))).toEqual(['run', '--', '--model', 'm', task]);
});

test('a task cannot pass for an option, or send the terminal a control code', () => {
  expect(argumentsOf(startCommand('m', '--help\u001b[201~me'))).toEqual([
    'run',
    '--',
    '--model',
    'm',
    '--',
    '--help [201~me',
  ]);
});
