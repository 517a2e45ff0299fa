// Every npm script starts here, so that each works on a fresh clone: it gets a newer Node first.
import path from 'node:path';
import { launch } from './launcher/launch.js';
import { rememberNode } from './launcher/node.js';

await launch(async () => {
  rememberNode();
  // Tools and tests that start `node` must get this one.
  process.env.PATH = [path.dirname(process.execPath), process.env.PATH].join(path.delimiter);
  const { runTask } = await import('./tasks.ts');
  process.exitCode = await runTask(process.argv[2] ?? '', process.argv.slice(3));
});
