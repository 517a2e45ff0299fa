import { expect, test } from 'vitest';
import { answer, bash } from '../../electron/lab/mock/steps.ts';
import { readAll, sources } from '../support/chores.ts';
import { plateau } from '../support/service.ts';
import { startStage } from '../support/stage.ts';

test('the trial withholds some checkpoints for a whole prompt, and its summary holds no content', async () => {
  const stage = await startStage({ settings: { trial: true } });
  const files = sources('private', 5, 16_000);
  const withheld = [];
  for (let session = 0; session < 24; session++) {
    const client = stage.client({ files, sessionId: `session-${session}` });
    await stage.turn(client, 'A private task.', [...readAll('/work/app', files), answer('Read.')]);
    stage.takeBreak();
    await stage.turn(client, 'Another private task.', [bash('ls'), bash('pwd'), answer('Listed.')]);
    const [first, ...later] = stage.ledger.slice(-3).map(({ decision }) => decision);
    withheld.push(first.reason === 'trial-withheld');
    expect([first.action, ...later.map(({ action }) => action)]).toEqual([
      withheld.at(-1) ? 'hold' : 'cut',
      'hold',
      'hold',
    ]);
  }

  const { stdout } = await plateau(['trial', '--json', '--data-dir', stage.dataDir]);
  const summary = JSON.parse(stdout);
  const count = withheld.filter(Boolean).length;
  expect(summary).toMatchObject({ sessions: 24, prompts: { withheld: count, made: 24 - count }, isHarmful: false });
  expect(summary.differences.find(({ id }) => id === 'cost').high).toBeLessThan(0);
  expect(summary.trialCost).not.toBe('$0.00');
  expect(stdout).not.toMatch(/private|session-|\/work/);
});
