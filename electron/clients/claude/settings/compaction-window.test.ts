import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { throwawayFolder } from '../../../../test/support/folders.ts';
import { compactionChosen } from './compaction-window.ts';

const MODEL = 'claude-opus-5-6';
const VARIABLE = 'CLAUDE_CODE_AUTO_COMPACT_WINDOW';
const byModel = (autoCompactWindow) => ({ modelSettings: { [MODEL]: { autoCompactWindow } } });

test.each([
  ['nothing is set', {}, undefined],
  ['the user sets a window', { user: { autoCompactWindow: 200_000 } }, 167_000],
  ['the window is too small', { user: { autoCompactWindow: 20_000 } }, 67_000],
  ['the model has its own', { user: { autoCompactWindow: 200_000, ...byModel(300_000) } }, 267_000],
  ['the project outranks the user', { user: byModel(300_000), project: { autoCompactWindow: 150_000 } }, 117_000],
  [
    'the project leaves it to the client',
    { user: byModel(300_000), project: { autoCompactWindow: 'auto' } },
    undefined,
  ],
  ['the variable outranks a setting', { user: byModel(300_000), env: { [VARIABLE]: '500000' } }, 467_000],
  ['the settings set the variable', { user: { env: { [VARIABLE]: '120000' } }, env: { [VARIABLE]: '500000' } }, 87_000],
])('%s', (_case, { user = {}, project = {}, env = {} }, expected) => {
  const [home, cwd] = [throwawayFolder(), throwawayFolder()];
  for (const [folder, settings] of [
    [home, user],
    [cwd, project],
  ]) {
    mkdirSync(join(folder, '.claude'));
    writeFileSync(join(folder, '.claude', 'settings.json'), `\uFEFF${JSON.stringify(settings)}\r\n`);
  }
  expect(compactionChosen(MODEL, { env: { HOME: home, ...env }, cwd })).toBe(expected);
});
