// On a Mac, after `npm run package`: starts the real app, sends a session through it, and quits it.
// Usage: node test/app/smoke-launch.ts release/mac-arm64/Plateau.app
import assert from 'node:assert/strict';
import path from 'node:path';
import { cleanUp } from '../support/service.ts';
import { checkServes } from './check-serves.ts';

const contents = path.resolve(process.argv[2] ?? '', 'Contents');
const command = path.join(contents, 'Resources/bin/plateau');
try {
  // The PATH of a Mac with no Node. A throwaway home has no Keychain, and macOS would offer to make one.
  const starter = [path.join(contents, 'MacOS/Plateau'), '--use-mock-keychain'];
  const { host } = await checkServes(command, { PATH: '/usr/bin:/bin' }, undefined, starter);
  assert.equal(host, 'app');
  console.log('ok: the app serves a session and its UI, its command runs, and it hands back when it quits');
} finally {
  await cleanUp();
}
