import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { throwawayFolder, writeFiles } from '../../../../test/support/folders.ts';
import { accountOfSession } from './account.ts';

const loggedInAs = (accountUuid) => JSON.stringify({ oauthAccount: { accountUuid } });

test("each configuration's sessions have its own account, which follows a new login", () => {
  const home = throwawayFolder({ '.claude.json': loggedInAs('home'), 'work/.claude.json': loggedInAs('work') });
  const accountIn = (folder) => accountOfSession(join(home, folder, 'projects/-code-shop/session.jsonl'));
  expect(['.claude', 'work', 'token'].map(accountIn)).toEqual(['home', 'work', join(home, 'token')]);

  writeFiles(home, { '.claude.json': loggedInAs('another') });
  utimesSync(join(home, '.claude.json'), 2e9, 2e9);
  expect(accountIn('.claude')).toBe('another');
});
