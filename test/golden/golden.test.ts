// Pins what goes upstream and into the ledger, so that a change to either is never an accident.
//
// To record new values, after a change that is meant:   npx vitest run test/golden/golden --update
// To see what differs, run this before and after the change, then `diff -r -x raw` the two folders:
//   GOLDEN_DUMP=/tmp/before npx vitest run test/golden/golden
import { join } from 'node:path';
import { afterEach, expect, test } from 'vitest';
import { writeFiles } from '../support/folders.ts';
import { cleanUp } from '../support/service.ts';
import { startScene } from './scene.ts';
import { SESSIONS } from './sessions.ts';
import { digestsOf, filesOf, traceOf } from './trace.ts';

afterEach(cleanUp);

test.each(Object.keys(SESSIONS))('the session %s sends and records what it did before', async (name) => {
  const scene = await startScene();
  await SESSIONS[name](scene);
  const trace = await traceOf(scene);

  if (process.env.GOLDEN_DUMP) writeFiles(join(process.env.GOLDEN_DUMP, name), filesOf(trace));
  await expect(digestsOf(trace)).toMatchFileSnapshot(`values/${name}.txt`);
});
