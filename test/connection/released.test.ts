// Homes as the releases left them. write-release-settings.ts recorded these by running each release.
import fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { readApplied, undoAdvice } from '../../electron/clients/claude/settings/applied.ts';
import { connectionStatus, disconnect, refreshConnections } from '../../electron/service/connection/connections.ts';
import { uninstall } from '../../electron/service/connection/uninstall.ts';
import { startService } from '../../electron/service/service.ts';
import { throwawayFolder, writeFiles } from '../support/folders.ts';
import { mockApi } from '../support/mock.ts';

const FIXTURES = join(import.meta.dirname, '../fixtures/connections');

const homes = fs.readdirSync(FIXTURES).flatMap((name) => {
  const { recorded, ...fixture } = JSON.parse(fs.readFileSync(join(FIXTURES, name), 'utf8'));
  return Object.entries(recorded).map(([steps, files]) => [name.replace('.json', ''), steps, { ...fixture, files }]);
});

/** The files name the home in which they were written, and the advice's record does so in base64 too. */
function unpack({ home: writtenAt, files }) {
  const home = throwawayFolder();
  const moved = (text) => text.replaceAll(writtenAt, home);
  const inBase64 = (text) => text.replace(/(?<="original": ")[^"]+/g, (base64) => btoa(moved(atob(base64))));
  writeFiles(home, Object.fromEntries(Object.entries(files).map(([name, text]) => [name, inBase64(moved(text))])));
  return {
    home,
    configDir: join(home, '.claude'),
    where: { env: { HOME: home }, cwd: home, dataDir: join(home, '.plateau') },
    read: (name) => (fs.existsSync(join(home, name)) ? fs.readFileSync(join(home, name), 'utf8') : undefined),
    left: () => fs.readdirSync(home, { recursive: true }).filter((name) => /plateau|shop.\.claude/.test(name)),
  };
}

describe.each(homes)('what %s wrote for %s', (_, steps, fixture) => {
  const own = steps.includes('no file') ? undefined : fixture.own;
  const expected = steps.includes('an edit') ? own.replace('WebSearch', 'WebFetch') : own;

  it.each(['at once', 'after a start of the service'])('is undone by uninstalling %s', async (when) => {
    const { where, read, left } = unpack(fixture);
    if (when !== 'at once') await refreshConnections(where.env, where.dataDir, expect.unreachable);
    await uninstall(where);
    expect([read('.claude/settings.json'), read('.claude-work/settings.json')]).toEqual([expected, fixture.own]);
    expect(left()).toEqual([]);
  });

  it('is undone a step at a time', async () => {
    const { where, read, configDir } = unpack(fixture);
    const applied = readApplied(configDir);
    expect(applied).toHaveLength(steps.includes('advice') ? 1 : 0);
    expect(await disconnect(where)).toMatchObject({ outcome: steps.includes('edit') ? 'entries-removed' : 'restored' });
    for (const { id, project, settingsPath } of applied) {
      expect(fs.readFileSync(settingsPath, 'utf8')).toContain('claude-opus-5-6');
      await undoAdvice(configDir, id, project);
    }
    expect(read('.claude/settings.json')).toBe(expected);
  });

  it('loses its permissions for saved files, and nothing else, when the service starts', async () => {
    const { where, read } = unpack(fixture);
    const before = JSON.parse(read('.claude/settings.json'));
    expect(before.permissions.allow).toEqual([`Read(/${where.dataDir}/saved/**)`]);

    const service = await startService({ ...where, port: 0, upstream: (await mockApi()).url });
    onTestFinished(() => service.close(0));

    await expect.poll(() => read('.claude/settings.json') + read('.claude-work/settings.json')).not.toContain('/saved');
    const permissions = expected && JSON.parse(expected).permissions;
    expect(JSON.parse(read('.claude/settings.json'))).toEqual({ ...before, permissions });
    expect(await connectionStatus(where)).toMatchObject({ via: steps.includes('mod') ? 'mod' : 'proxy' });
  });
});
