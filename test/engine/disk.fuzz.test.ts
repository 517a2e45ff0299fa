// Real commands on a real folder: what a checkpoint then shows of a file must be what the disk holds.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { diskOf } from '../../electron/service/disk-check.ts';
import { throwawayFolder, writeFiles } from '../support/folders.ts';
import { fuzzRuns } from '../support/fuzz.ts';
import { bash, edit, FAILED, projectOnDisk, read } from '../support/heads.ts';
import { numbered } from '../support/rounds.ts';

const NAMES = ['a.txt', 'b.txt', 'src/c.txt'];
const START = {
  ...Object.fromEntries(NAMES.map((name) => [name, `first of ${name}\nsecond\nthird\n`])),
  'tools/generate.sh': 'echo generated >> "$1"\n',
  'tools/look.sh': 'wc -l "$1"\n',
};
const COMMANDS = [
  'echo more >> FILE',
  'sed -i.old s/second/2nd/ FILE',
  'sh tools/generate.sh FILE',
  'sh tools/look.sh FILE',
  'rm FILE',
  'mv FILE OTHER',
  'cp OTHER FILE',
  ': > FILE',
  'sort -r -o FILE FILE',
  'echo piped | tee FILE',
  'ls FILE | xargs sh tools/generate.sh',
  'f=FILE; echo named >> $f',
  'ln -sf FILE link.txt; echo linked >> link.txt',
  'awk \'BEGIN { print "awk" > "FILE" }\'',
  'env A=1 sh -c "echo wrapped >> FILE"',
  '(cd src && echo moved >> c.txt)',
  'mv src lib',
  'touch FILE',
  'grep -c second FILE',
  'cat FILE',
  'sed -n 2,3p FILE',
];

const name = fc.constantFrom(...NAMES);
const step = fc.record({ kind: fc.constantFrom('read', 'read', 'edit', 'user', ...COMMANDS), file: name, other: name });

function perform(folder, { kind, file, other }, index) {
  const path = join(folder, file);
  if (COMMANDS.includes(kind)) {
    const command = kind.replaceAll('FILE', file).replaceAll('OTHER', other);
    const ran = spawnSync('/bin/sh', ['-c', command], {
      cwd: folder,
      env: { PATH: '/usr/bin:/bin' },
      encoding: 'utf8',
    });
    return [bash(command, (ran.stdout + ran.stderr).trimEnd(), ran.status === 0 ? {} : FAILED)];
  }
  if (!existsSync(path)) return [];
  const text = readFileSync(path, 'utf8');
  if (kind === 'read') return [read(path, text)];
  if (text.split('third').length !== 2) return [];
  writeFileSync(path, text.replace('third', `third, changed in step ${index}`));
  // The user's own editor leaves no trace in the conversation.
  return kind === 'edit' ? [edit(path, 'third', `third, changed in step ${index}`)] : [];
}

test('a file is shown as the disk holds it or not at all, and an unchanged one with no hedge', async () => {
  const seen = { unchanged: 0, leftOut: 0 };
  const property = fc.asyncProperty(fc.array(step, { minLength: 1, maxLength: 6 }), async (steps) => {
    const folder = throwawayFolder();
    writeFiles(folder, START);
    const calls = NAMES.map((each) => read(join(folder, each), START[each]));
    calls.push(...steps.flatMap((each, index) => perform(folder, each, index)));

    const { shown, notes } = await projectOnDisk(calls, { folder, compareWithDisk: diskOf(folder, []) });

    expect(notes).not.toContain('may have changed');
    for (const each of NAMES) {
      const path = join(folder, each).replace(/^\/private/, '');
      const actual = existsSync(path) ? readFileSync(path, 'utf8') : undefined;
      const rows = shown(path)
        ?.split('\n')
        .filter((row) => /^\d+\t./.test(row));
      if (actual === START[each] && !calls.some(([, input]) => input.command?.includes(each))) {
        seen.unchanged++;
        expect(shown(path)).toBe(numbered(actual));
      } else if (rows) {
        const onDisk = numbered(actual)
          .split('\n')
          .filter((row) => /^\d+\t./.test(row));
        expect(shown(path).includes('left out') ? onDisk.filter((row) => rows.includes(row)) : onDisk).toEqual(rows);
      } else {
        seen.leftOut++;
        expect(notes).toContain(`\n${path}: `);
      }
    }
  });
  await fc.assert(property, { seed: 12, numRuns: fuzzRuns(150) });
  expect(Math.min(seen.unchanged, seen.leftOut)).toBeGreaterThan(30);
});
