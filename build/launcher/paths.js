import { existsSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const DIST = path.join(ROOT, 'dist');

/** What the launcher keeps between runs. npm leaves dot folders in node_modules alone. */
export const STATE = path.join(ROOT, 'node_modules', '.plateau');

/** An installed package has the bundles and none of their sources. */
export const IS_CHECKOUT = existsSync(path.join(ROOT, 'build', 'task.js'));
