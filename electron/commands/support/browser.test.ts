import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterEach, expect, test, vi } from 'vitest';
import { fakeBrowser } from '../../../test/support/browser.ts';
import { throwawayFolder } from '../../../test/support/folders.ts';
import { openInBrowser } from './browser.ts';

const LINK = 'http://127.0.0.1:1/#token=secret';

afterEach(() => vi.unstubAllEnvs());

function install() {
  const browser = fakeBrowser();
  vi.stubEnv('PATH', browser.env.PATH);
  return browser;
}

test('on a Mac, the link goes by standard input and is no argument', async () => {
  const { opened } = install();
  expect(await openInBrowser(LINK, throwawayFolder(), 'darwin')).toBe(true);
  expect(await opened()).toEqual({ args: '', input: `open location "${LINK}"\n` });
});

test('elsewhere, the argument is a page that holds the link and that only its owner can read', async () => {
  const { opened } = install();
  expect(await openInBrowser(LINK, join(throwawayFolder(), 'a #1 folder'), 'linux')).toBe(true);
  const { args } = await opened();
  expect(args).not.toContain('secret');
  expect(readFileSync(fileURLToPath(args), 'utf8')).toContain(`content="0; url=${LINK}"`);
  expect(statSync(fileURLToPath(args)).mode & 0o777).toBe(0o600);
});

test('nothing is opened where that page cannot be written', async () => {
  install();
  expect(await openInBrowser(LINK, join(throwawayFolder({ file: '' }), 'file'), 'linux')).toBe(false);
});
