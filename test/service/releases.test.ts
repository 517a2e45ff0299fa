import { cpSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test } from 'vitest';
import { ScriptedClient } from '../../electron/lab/mock/client.ts';
import { createClient } from '../../shared/api/client.ts';
import { sessionsApi } from '../../shared/api/sessions.ts';
import { pricesApi, settingsApi } from '../../shared/api/settings.ts';
import { throwawayFolder } from '../support/folders.ts';
import { mockApi } from '../support/mock.ts';
import { cleanUp, onCleanUp, startTestService } from '../support/service.ts';
import { extendsRequest } from '../support/shown.ts';

afterEach(cleanUp);

const RELEASES = join(import.meta.dirname, '..', 'fixtures', 'releases');

/** Dollars that are added in another order differ in their last digit. */
const withinRounding = (name, value) => (name.endsWith('Usd') && value ? expect.closeTo(value, 12) : value);

test.each(readdirSync(RELEASES))(
  'the data of %s opens, with its figures, choices and session in mid-task',
  async (release) => {
    const expected = JSON.parse(readFileSync(join(RELEASES, release, 'expected.json'), 'utf8'), withinRounding);
    // A checkpoint names its saved files by full path, so they go back to where the release wrote them.
    const dataDir = expected.dataDir ?? throwawayFolder();
    cpSync(join(RELEASES, release), dataDir, { recursive: true });
    onCleanUp(() => rmSync(dataDir, { recursive: true }));
    const api = await mockApi();
    const service = await startTestService({ dataDir, upstream: api.url, clock: () => expected.at });
    const control = createClient({ url: service.controlUrl, token: service.token });

    expect(await control.call(sessionsApi.get, { sessionId: expected.client.sessionId })).toMatchObject(
      expected.detail,
    );
    expect(await control.call(settingsApi.get)).toMatchObject(expected.settings);
    expect((await control.call(pricesApi.list)).models).toContainEqual(
      expect.objectContaining({ price: expected.price }),
    );

    const client = new ScriptedClient({ ...expected.client, url: service.proxyUrl });
    client.messages = expected.messages;
    await client.prompt('Carry on.');
    expect([api.refusals(), service.incidents]).toEqual([[], []]);
    expect(extendsRequest(expected.lastSent, api.calls()[0].body)).toBe(true);
  },
);
