import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect, test } from 'vitest';
import { unsharedPort } from './ports.ts';
import { isRunning } from './processes.ts';

test('a killed process counts as running until its port is free', async () => {
  const port = await unsharedPort();
  // The memory makes its end slow enough to catch.
  const script = `globalThis.held = Buffer.alloc(1e8, 1); net.createServer().listen(${port}, '127.0.0.1', console.log)`;
  const child = spawn('/bin/sh', ['-c', '"$0" -e "$1" & echo $!', process.execPath, script], { env: {} });
  let printed = '';
  child.stdout.on('data', (text) => (printed += text));
  await expect.poll(() => printed).toMatch(/^\d+\n\n/);

  const pid = Number.parseInt(printed, 10);
  expect(isRunning(pid)).toBe(true);
  process.kill(pid, 'SIGKILL');
  while (isRunning(pid));

  const successor = createServer().listen(port, '127.0.0.1');
  await once(successor, 'listening');
  expect(successor.address().port).toBe(port);
  successor.close();
});

test('two processes are never given the same port', async () => {
  const ours = [await unsharedPort(), await unsharedPort()];
  const module = new URL('./ports.ts', import.meta.url);
  const script = `import('${module}').then(async ({ unsharedPort }) => console.log(\`\${await unsharedPort()}\`))`;
  const [printed] = await once(spawn(process.execPath, ['-e', script], { env: {} }).stdout, 'data');
  expect(new Set([...ours, Number(printed)]).size).toBe(3);
  expect(Number(printed)).toBeLessThan(32_768);
});
