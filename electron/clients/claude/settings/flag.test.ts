import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { throwawayFolder } from '../../../../test/support/folders.ts';
import { mergeSettings, takeSettings } from './flag.ts';

const TEXT = '{\r\n  "env": { "GREETING": "héllo" }\r\n}\r\n';

function settingsFrom(bytes: Buffer) {
  const file = join(throwawayFolder(), 'own.json');
  writeFileSync(file, bytes);
  return takeSettings(['--settings', file]).settings;
}

test.each(['utf8', 'utf16le'] as const)('reads a file saved as %s with a byte order mark', (encoding) => {
  expect(settingsFrom(Buffer.from(`\uFEFF${TEXT}`, encoding))).toEqual({ env: { GREETING: 'héllo' } });
});

test('refuses a legacy encoding, and does not pass its text on garbled', () => {
  expect(() => settingsFrom(Buffer.from(TEXT, 'latin1'))).toThrow('line 2, column 26: the file must be saved as UTF-8');
});

test('a variable set to null is empty, and not the word', () => {
  const merged = mergeSettings({ env: { HTTPS_PROXY: null, RETRIES: 3 } }, { env: {} });
  expect(merged.env).toEqual({ HTTPS_PROXY: '', RETRIES: '3' });
});
