// Connecting from the app, on a computer with no Node, and then dragging the app to the Trash.
import fs from 'node:fs';
import { join } from 'node:path';
import { quote } from 'shell-quote';
import { expect, it } from 'vitest';
import { builtPath } from '../../electron/install/installation.ts';
import { createMachine } from './machine.ts';

const ROOT = builtPath('..');

/** The app's layout, with this Node in place of Electron's binary. */
async function connectFromApp(options) {
  const machine = await createMachine(options);
  const app = join(machine.sandbox.home, `Bob's "Apps" $HOME`, 'Plateau.app');
  const [binary, command, archive] = ['MacOS/Plateau', 'Resources/bin/plateau', 'Resources/app.asar'].map((name) =>
    join(app, 'Contents', name),
  );
  fs.cpSync(builtPath(), join(archive, 'dist'), { recursive: true });
  fs.cpSync(join(ROOT, 'package.json'), join(archive, 'package.json'));
  fs.symlinkSync(join(ROOT, 'node_modules'), join(archive, 'node_modules'));
  fs.cpSync(join(ROOT, 'build/mac/plateau'), command);
  fs.mkdirSync(join(binary, '..'));
  const asNode = `#!/bin/sh\n[ "$ELECTRON_RUN_AS_NODE" = 1 ] && exec ${quote([process.execPath])} "$@"\n`;
  fs.writeFileSync(binary, asNode, { mode: 0o755 });
  machine.sandbox.env.PATH = '/nowhere';

  const before = machine.settingsBytes();
  await machine.connect(undefined, { command: [command] });
  await machine.killService();
  return { ...machine, before, trash: () => fs.renameSync(app, join(machine.sandbox.home, '.Trash')) };
}

it("starts the service through the app's binary, and gives the settings back once the app is in the Trash", async () => {
  const machine = await connectFromApp({ folder: `it's & "odd"`, settings: '\uFEFF{\r\n\t"model": "opus"\r\n}' });
  expect(await machine.claude()).toMatchObject({ code: 0, result: 'Done.' });
  await machine.killService();
  machine.trash();

  expect(await machine.claude()).toMatchObject({ code: 0, result: 'Done.' });

  expect(await machine.recordedCalls()).toBe(1);
  expect(machine.settingsBytes()).toEqual(machine.before);
  expect(fs.existsSync(machine.files.folder)).toBe(false);
});

it('gives the settings back once, from several sessions at a time, after one was killed halfway', async () => {
  const machine = await connectFromApp();
  const hook = machine.readSettings().hooks.SessionStart[0].hooks[0].command;
  machine.trash();
  // The hook's own shell is the parent of its `sleep`, which comes between its two writes.
  const killer = join(machine.sandbox.home, 'killer');
  fs.mkdirSync(killer);
  fs.writeFileSync(join(killer, 'sleep'), '#!/bin/sh\nkill -9 $PPID\n', { mode: 0o755 });
  await machine.runHook(`PATH=${quote([killer])} ${hook}`);
  expect(machine.readSettings().env.ANTHROPIC_BASE_URL).toBe(machine.api.url);

  const runs = await Promise.all([hook, hook, hook].map((command) => machine.runHook(command)));

  expect(runs.map(({ stdout }) => stdout).join('')).toMatch(/^(.*its entries were taken out.*\n)+$/);
  expect(machine.settingsBytes()).toEqual(machine.before);
  expect(fs.readdirSync(machine.configDir)).toEqual(['settings.json']);
});

it('keeps the client working where the settings were edited since, and says what is left to delete', async () => {
  const machine = await connectFromApp();
  machine.editSettings((settings) => (settings.model = 'sonnet'));
  machine.trash();

  expect(await machine.claude()).toMatchObject({ code: 0, result: 'Done.' });

  expect(machine.readSettings()).toMatchObject({ model: 'sonnet', env: { ANTHROPIC_BASE_URL: machine.api.url } });
  expect(JSON.parse((await machine.runHook()).stdout).systemMessage).toContain(`from ${machine.settingsPath}`);
});
