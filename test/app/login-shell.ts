import fs from 'node:fs';
import path from 'node:path';
import { throwawayFolder } from '../support/folders.ts';

/** A login shell whose start-up files do `profile`. */
export function shellWith(profile: string) {
  const shell = path.join(throwawayFolder(), 'shell');
  fs.writeFileSync(shell, `#!/bin/sh\n${profile}\neval "$2"`, { mode: 0o755 });
  return shell;
}
