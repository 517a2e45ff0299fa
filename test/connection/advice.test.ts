// Applying advice through the control API, as the app does.
import fs from 'node:fs';
import { expect, it } from 'vitest';
import { adviceApi } from '../../shared/api/advice.ts';
import { connectionApi } from '../../shared/api/connection.ts';
import { writeFiles } from '../support/folders.ts';
import { pastWork } from '../support/transcripts.ts';
import { hostService } from './hosted.ts';

const OWN = '{ "model": "claude-opus-4-6" }';
const PIECE = { id: 'model', project: null };

async function previewed() {
  const hosted = await hostService(OWN);
  writeFiles(hosted.sandbox.configDir, pastWork({ model: 'claude-opus-4-6' }));
  return { ...hosted, change: await hosted.control.call(adviceApi.preview, PIECE) };
}

it('writes what was previewed once, however often it is asked, and undoes it as often', async () => {
  const { control, change, bytes } = await previewed();
  await Promise.all([1, 2].map(() => control.call(adviceApi.apply, { ...PIECE, change })));
  await control.call(adviceApi.report, { project: null });
  await control.call(adviceApi.apply, PIECE);
  expect(bytes().toString()).toBe(OWN.replace('"claude-opus-4-6"', change.entries[0].value));

  await Promise.all([1, 2].map(() => control.call(adviceApi.undo, PIECE)));
  expect(bytes().toString()).toBe(OWN);
});

it('refuses where it would replace something that was not shown, also after another window has previewed', async () => {
  const { control, change, bytes, settingsPath } = await previewed();
  fs.writeFileSync(settingsPath, '{ "model": "claude-opus-4-6[1m]" }');
  await expect(control.call(adviceApi.apply, PIECE)).rejects.toThrow('no longer the one that was shown');
  await control.call(adviceApi.preview, PIECE);
  await expect(control.call(adviceApi.apply, { ...PIECE, change })).rejects.toThrow('no longer the one');
  expect(bytes().toString()).toBe('{ "model": "claude-opus-4-6[1m]" }');
});

it('is not put off by a change elsewhere in the file, and outlasts a connection made before it', async () => {
  const { control, change, settings, bytes } = await previewed();
  await control.call(connectionApi.connect);
  await control.call(adviceApi.apply, { ...PIECE, change });
  expect(await control.call(connectionApi.disconnect)).toMatchObject({ outcome: 'entries-removed' });
  expect(settings()).toEqual({ model: 'claude-opus-5-6' });
  await control.call(adviceApi.undo, PIECE);
  expect(bytes().toString()).toBe(OWN);
});
