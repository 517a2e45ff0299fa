#!/usr/bin/env node
// The `plateau` command. It and launcher/ are plain JavaScript with no packages, because they run first, on any Node.
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { ensureBuilt, partsFor } from './launcher/built.js';
import { launch } from './launcher/launch.js';
import { DIST } from './launcher/paths.js';

await launch(async () => {
  await ensureBuilt(partsFor(process.argv[2]));
  await import(pathToFileURL(path.join(DIST, 'cli.js')).href);
});
