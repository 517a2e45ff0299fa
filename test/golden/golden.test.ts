// Pins what goes upstream and into the ledger, so that a change to either is never an accident.
//
// To record new values, after a change that is meant:   npx vitest run test/golden/golden --update
import { afterEach, expect, test } from 'vitest';
import { cleanUp } from '../support/service.ts';
import { startScene } from './scene.ts';
import { SESSIONS } from './sessions.ts';
import { reportOf, traceOf } from './trace.ts';

afterEach(cleanUp);

test.each(Object.keys(SESSIONS))('the session %s sends and records what it did before', async (name) => {
  const scene = await startScene();
  await SESSIONS[name](scene);
  const trace = await traceOf(scene);
  await expect(reportOf(trace)).toMatchFileSnapshot(`values/${name}.txt`);
});
