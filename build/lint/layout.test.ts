import { expect, test } from 'vitest';
import { clientWordsInCore, folderCycles } from './layout.ts';

const importing = (ties: Record<string, string>) =>
  new Map(Object.entries(ties).map(([file, target]) => [file, `import type { A } from '${target}';`]));

test.each([
  ['siblings', { 'e/a/1.ts': '../b/1.ts', 'e/b/2.ts': '../a/2.ts' }],
  ['their subfolders', { 'e/a/x/1.ts': '../../b/y/1.ts', 'e/b/z/2.ts': '../../a/w/2.ts' }],
  ['three folders', { 'e/a/1.ts': '../b/1.ts', 'e/b/2.ts': '../c/1.ts', 'e/c/2.ts': '../a/2.ts' }],
  ['a folder and its child', { 'e/a/1.ts': './x/1.ts', 'e/a/x/2.ts': '../2.ts' }],
])('finds a cycle between %s, though no file is in one', (_, ties) => {
  expect(folderCycles(importing(ties))).toHaveLength(1);
});

test('two ways down to one folder are no cycle', () => {
  const ties = { 'e/a/1.ts': '../b/1.ts', 'e/a/2.ts': '../c/1.ts', 'e/b/1.ts': '../c/1.ts', 'e/c/1.ts': './2.ts' };
  expect(folderCycles(importing(ties))).toEqual([]);
});

test.each([
  '// As Claude Code does',
  "name === 'Bash'",
  "headers['x-claude-code-agent-id']",
  '/TodoWrite/',
  "'apply_patch'",
])('refuses %s in core, and only there', (line) => {
  const sources = new Map(['electron/core/a.ts', 'electron/clients/a.ts'].map((file) => [file, `\n${line}`]));
  expect(clientWordsInCore(sources)).toEqual([expect.stringContaining('electron/core/a.ts:2')]);
});

test('lets ordinary words and model names pass', () => {
  expect(clientWordsInCore(new Map([['electron/core/a.ts', "// Read the Task's 'claude-opus-5'"]]))).toEqual([]);
});
