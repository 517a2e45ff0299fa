// What comes before the service starts.
import { parseArgs } from 'node:util';
import { app, dialog } from 'electron';
import { createDataDir, dataPaths, resolveDataDir } from '../install/data-folder.ts';
import { EXIT_CODES, messageOf, UserError } from '../base/user-error.ts';
import { parseWholeNumber } from '../base/text.ts';

export interface LaunchOptions {
  dataDir: string;
  port: number | undefined;
  upstream: string | undefined;
}

/** The app takes three of `serve`'s flags. Any others are Chromium's or the system's. */
export function launchOptions(argv: string[]): LaunchOptions {
  const text = { type: 'string' } as const;
  const options = { 'data-dir': text, port: text, upstream: text };
  const { values } = parseArgs({ args: argv.slice(1), options, strict: false });
  const given = (name: keyof typeof options): string | undefined =>
    typeof values[name] === 'string' ? values[name] : undefined;
  const typedPort = given('port');
  const port = parseWholeNumber(typedPort ?? '', 0, 65_535);
  if (typedPort !== undefined && port === undefined) {
    throw new UserError(`--port takes a whole number from 0 to 65535, and was given “${typedPort}”.`);
  }
  return { dataDir: resolveDataDir(given('data-dir')), port, upstream: given('upstream') };
}

/** Tells whether this is the only instance. The lock is on Electron's profile, which is kept in the data folder. */
export function claimInstance(dataDir: string): boolean {
  const { profile } = dataPaths(dataDir);
  createDataDir(profile);
  app.setPath('userData', profile);
  return app.requestSingleInstanceLock();
}

/**
 * The hook and the command point into the app, so it cannot run from a disk image, or from the passing copy that
 * Gatekeeper makes of a download. Tells whether it may go on; after a move, it starts again from its new place.
 */
export function isInLastingPlace(): boolean {
  if (!/^\/Volumes\/Plateau[^/]*\/Plateau\.app\/|\/AppTranslocation\//.test(app.getPath('exe'))) return true;
  const choice = dialog.showMessageBoxSync({
    message: 'Move Plateau to the Applications folder?',
    detail: 'Your agent starts Plateau by its path, so it needs a place where it will stay.',
    buttons: ['Move', 'Quit'],
    cancelId: 1,
  });
  if (choice !== 0 || !app.moveToApplicationsFolder()) app.exit(0);
  return false;
}

export function failToStart(error: unknown): void {
  console.error(`plateau: ${messageOf(error)}`);
  dialog.showErrorBox('Plateau could not start', messageOf(error));
  app.exit(EXIT_CODES.failure);
}
