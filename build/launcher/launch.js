import { isSupportedNode, newerNode } from './node.js';
import { followLauncher, relaunch } from './relaunch.js';
import { SetupError, say } from './report.js';

/**
 * Runs `main` here if this Node is new enough, and otherwise runs the same script again on one that is.
 * @param {() => Promise<void>} main
 */
export async function launch(main) {
  try {
    if (!isSupportedNode(process.versions.node)) return relaunch(await newerNode(), process.argv.slice(1));
    followLauncher();
    await main();
  } catch (error) {
    if (!(error instanceof SetupError)) throw error;
    say(error.message);
    process.exitCode = 1;
  }
}
