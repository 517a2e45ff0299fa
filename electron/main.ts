import { app } from 'electron';
import { runApp } from './shell/app.ts';
import { claimInstance, failToStart, launchOptions } from './shell/launch.ts';
import { loginEnvironment } from './shell/login-environment.ts';

// Electron's own handler opens a box that stops the event loop, and with it every stream.
process.on('uncaughtException', (error) => console.error(error));

try {
  Object.assign(process.env, await loginEnvironment(process.env, { isPackaged: app.isPackaged }));
  const options = launchOptions(process.argv);
  if (claimInstance(options.dataDir)) {
    // Electron is not ready until this module has been evaluated, so an `await` here would never end.
    app
      .whenReady()
      .then(() => runApp(options))
      .catch(failToStart);
  } else {
    app.exit(0);
  }
} catch (error) {
  failToStart(error);
}
