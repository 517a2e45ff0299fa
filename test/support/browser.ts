import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { throwawayFolder } from './folders.ts';

/** A PATH on which the programs that open a browser only write down what they were given. */
export function fakeBrowser() {
  const folder = throwawayFolder();
  const [args, input, done] = [join(folder, 'args'), join(folder, 'input'), join(folder, 'done')];
  const script = `#!/bin/sh\nprintf %s "$*" >'${args}'\n/bin/cat >'${input}'\n: >'${done}'\n`;
  for (const name of ['osascript', 'xdg-open']) writeFileSync(join(folder, name), script, { mode: 0o755 });
  const wasOpened = () => existsSync(done);
  return {
    env: { PATH: folder },
    wasOpened,
    opened: async () => {
      await expect.poll(wasOpened).toBe(true);
      return { args: readFileSync(args, 'utf8'), input: readFileSync(input, 'utf8') };
    },
  };
}
