import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { shellWith } from '../../test/app/login-shell.ts';
import { throwawayFolder } from '../../test/support/folders.ts';
import { loginEnvironment } from './login-environment.ts';

describe('an app opened from the Finder', () => {
  it('takes the proxy, the authority and Claude Code’s folder from the login shell, and no API key', async () => {
    const SHELL = shellWith(`
      echo 'Welcome! HTTP_PROXY=banner'
      export https_proxy='http://127.0.0.1:1/?a=b' NODE_EXTRA_CA_CERTS='/a b/ca.pem' CLAUDE_CONFIG_DIR=/conf
      export ANTHROPIC_API_KEY=dummy NOTE='line
PLATEAU_DATA_DIR=/not-a-variable' PATH=/usr/bin:/bin`);
    expect(await loginEnvironment({ SHELL })).toEqual({
      https_proxy: 'http://127.0.0.1:1/?a=b',
      NODE_EXTRA_CA_CERTS: '/a b/ca.pem',
      CLAUDE_CONFIG_DIR: '/conf',
      PATH: '/usr/bin:/bin',
    });
  });

  it('still starts when the shell hangs, fails or is gone', async () => {
    expect(await loginEnvironment({ SHELL: shellWith('exec /bin/sleep 600') }, { patienceMs: 100 })).toEqual({});
    expect(await loginEnvironment({ SHELL: shellWith('exit 1') })).toEqual({});
    expect(await loginEnvironment({ SHELL: path.join(throwawayFolder(), 'gone') })).toEqual({});
  });

  it('gets back the authority that a packaged binary deletes, also from a terminal', async () => {
    const SHELL = shellWith('export NO_PROXY=a NODE_EXTRA_CA_CERTS=/ca.pem');
    const found = await loginEnvironment({ SHELL, TERM: 'xterm' }, { isPackaged: true });
    expect(found).toEqual({ NODE_EXTRA_CA_CERTS: '/ca.pem' });
  });

  it('asks no shell when it was started from a terminal', async () => {
    expect(await loginEnvironment({ SHELL: shellWith('export NO_PROXY=a'), TERM: 'xterm' })).toEqual({});
  });
});
