import { execFile } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { throwawayFolder } from '../../test/support/folders.ts';
import { whileLocked } from './lock.ts';

/** Runs a script in a process of its own, in that folder. */
function inProcess(cwd, script) {
  const imports = `import fs from 'node:fs'; import { whileLocked } from '${new URL('lock.ts', import.meta.url).href}';`;
  return promisify(execFile)(process.execPath, ['--input-type=module', '-e', imports + script], { cwd, env: {} });
}

it('lets one at a time in, among processes and within each, and leaves nothing behind', async () => {
  const folder = throwawayFolder({ count: '' });
  const counting = `
    const count = () => whileLocked('lock', async () => {
      const before = fs.readFileSync('count', 'utf8');
      await new Promise(setImmediate);
      fs.writeFileSync('count', before + 'x');
    });
    for (let turn = 0; turn < 300; turn++) await Promise.all(turn % 100 ? [count()] : [count(), count()]);`;
  await Promise.all([1, 2, 3, 4].map(() => inProcess(folder, counting)));
  expect(fs.readFileSync(join(folder, 'count'), 'utf8')).toHaveLength(4 * 303);
  expect(fs.readdirSync(folder)).toEqual(['count']);
});

it('is free once its holder has been killed', async () => {
  const folder = throwawayFolder();
  const killed = inProcess(folder, `await whileLocked('lock', () => process.kill(process.pid, 'SIGKILL'));`);
  await expect(killed).rejects.toMatchObject({ signal: 'SIGKILL' });
  expect(await whileLocked(join(folder, 'lock'), () => 'in')).toBe('in');
  expect(fs.readdirSync(folder)).toEqual([]);
});
