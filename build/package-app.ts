import { build, Platform } from 'electron-builder';
import { appConfig } from './app-config.ts';
import { ensureBuilt } from './launcher/built.js';
import { ROOT } from './launcher/paths.js';
import { SetupError, say } from './launcher/report.js';

/** Makes a dmg and a zip for Apple silicon and for Intel, in release/. */
export async function packageApp(): Promise<number> {
  if (process.platform !== 'darwin') {
    throw new SetupError('The app can be packaged only on a Mac, because signing and disk images need its tools.');
  }
  await ensureBuilt();
  // A CI secret that is not set arrives as an empty string, which electron-builder would take for a credential.
  for (const [name, value] of Object.entries(process.env)) {
    if (/^(CSC|APPLE)_/.test(name) && value === '') delete process.env[name];
  }
  const config = appConfig(process.env);
  if (config.mac?.identity === '-') say('Neither CSC_LINK nor CSC_NAME is set, so the app is signed ad hoc.');
  const files = await build({ projectDir: ROOT, targets: Platform.MAC.createTarget(), config, publish: 'never' });
  for (const file of files.filter((name) => /\.(dmg|zip)$/.test(name))) console.log(file);
  return 0;
}
