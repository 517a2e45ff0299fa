// `kill -9` at random moments under traffic. It exits 1 if anything was lost.
// Usage: npm run bench:one -- kill [--kills 200] [--seed 1]
import { parseArgs } from 'node:util';
import { killRepeatedly } from '../service/crashes.ts';
import { builtCommand, cleanUp } from '../support/service.ts';

const { values } = parseArgs({
  options: { kills: { type: 'string', default: '200' }, seed: { type: 'string', default: '1' } },
});

try {
  const result = await killRepeatedly({
    kills: Number(values.kills),
    seed: Number(values.seed),
    command: await builtCommand(),
  });
  console.log(JSON.stringify(result, null, 2));
  process.exitCode = result.faults.length > 0 ? 1 : 0;
} finally {
  await cleanUp();
}
