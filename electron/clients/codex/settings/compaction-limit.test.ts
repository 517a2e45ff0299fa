import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { throwawayFolder } from '../../../../test/support/folders.ts';
import { compactionChosen } from './compaction-limit.ts';

test.each([
  ['nothing is set', '', undefined],
  ['the limit is lower', '\uFEFFmodel_auto_compact_token_limit = 100_000\r\n', 100_000],
  ['the limit is past the window', 'model_auto_compact_token_limit = 900000', 244_800],
  ['the window is wider', 'model_context_window = 800000', 720_000],
  ['the file is not TOML', 'model_context_window = = 1', undefined],
])('the baseline compacts where Codex would when %s', (_, config, expected) => {
  const home = throwawayFolder();
  writeFileSync(join(home, 'config.toml'), config);
  expect(compactionChosen('gpt-6.3-astra', { env: { CODEX_HOME: home } })).toBe(expected);
});
