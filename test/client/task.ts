// A long task for the real client. The scripted model knows of a file only what its request shows, so a wrong or stale
// copy in a projection ends up on disk.
import { readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { answer, bash, edit, write } from '../../electron/lab/mock/steps.ts';
import { lookAt, sources } from '../support/chores.ts';
import { createSandbox } from '../support/claude.ts';

export const RULE = 'Never touch the vendor folder.';

export function createTask(modules = 16) {
  const originals = sources('module', modules, 5000);
  const names = Object.keys(originals);
  const sandbox = createSandbox({ ...originals, 'CLAUDE.md': `${RULE}\n` });
  const pathOf = (name: string) => `${sandbox.project}/${name}`;
  const expected = { ...originals };
  const unlock = (text: string) => text.replace('const v1 ', 'let v1 ');

  return {
    sandbox,
    names,

    /** Three calls a module: a read, an edit of a line that it has seen, and a check. */
    *editModules(chosen: string[], midway = () => {}) {
      let request = yield bash('ls');
      for (const [index, name] of chosen.entries()) {
        if (index === Math.floor(chosen.length * 0.75)) midway();
        const line = (yield* lookAt(request, pathOf(name))).split('\n')[2];
        yield edit(pathOf(name), line, unlock(line));
        expected[name] = unlock(expected[name]);
        request = yield bash(`wc -l ${name}`);
      }
      yield answer(`Edited ${chosen.join(', ')}.`);
    },

    /** Writes each module out again from the model's view of it, with one more line. */
    *signModules(chosen: string[]) {
      let request = yield bash('pwd');
      for (const name of chosen) {
        request = yield write(pathOf(name), `${yield* lookAt(request, pathOf(name))}// signed\n`);
        expected[name] += '// signed\n';
      }
      yield answer(`Signed ${chosen.join(', ')}.`);
    },

    /** `changed` guards against a script that was cut short, and so expected nothing. */
    expectFilesRight(changed: number) {
      expect(Object.fromEntries(names.map((name) => [name, readFileSync(pathOf(name), 'utf8')]))).toEqual(expected);
      expect(names.filter((name) => expected[name] !== originals[name])).toHaveLength(changed);
    },
  };
}
