import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { throwawayFolder } from '../../test/support/folders.ts';
import { loginEnvironment } from './login-environment.ts';

/** A login shell whose start-up files do `profile`. */
function shellWith(profile: string) {
  const shell = path.join(throwawayFolder(), 'shell');
  fs.writeFileSync(shell, `#!/bin/sh\n${profile}\neval "$2"`, { mode: 0o755 });
  return shell;
}

describe('an app opened from the Finder', () => {
  it('takes the proxy, the authority and Claude Code’s folder from the login shell, and no credential', async () => {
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
    expect(await loginEnvironment({ SHELL: shellWith('exec /bin/sleep 600') }, 100)).toEqual({});
    expect(await loginEnvironment({ SHELL: shellWith('exit 1') })).toEqual({});
    expect(await loginEnvironment({ SHELL: path.join(throwawayFolder(), 'gone') })).toEqual({});
  });

  it('asks no shell when it was started from a terminal', async () => {
    expect(await loginEnvironment({ SHELL: shellWith('export NO_PROXY=a'), TERM: 'xterm' })).toEqual({});
  });
});
