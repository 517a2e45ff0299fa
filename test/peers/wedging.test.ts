// Whatever has happened to a session, the next prompt must get an answer.
import { rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { answer, bash, read } from '../../electron/lab/mock/steps.ts';
import { dataPaths } from '../../electron/install/data-folder.ts';
import { dataApi } from '../../shared/api/settings.ts';
import { noisyBuild, readAll, sources } from '../support/chores.ts';
import { createSandbox, runClaude } from '../support/claude.ts';
import { extendsRequest, rewritesIn, roundsIn, textIn } from '../support/shown.ts';
import { startStage } from '../support/stage.ts';

const filler = sources('filler', 12, 4000);
const busywork = () => [...readAll('/work/app', filler), answer('Read them.')];
const settings = { strategy: 'project', ceiling: 35_000 } as const;

describe('a history that has outgrown the window behind its projection', () => {
  // This model's window is 200K, and these files make 260K.
  const model = 'claude-haiku-4-5';
  const files = sources('large', 20, 18_000);

  async function outgrow(options = {}) {
    const stage = await startStage({ settings: { ceiling: 150_000 }, ...options });
    const client = stage.client({ model, files, ...options.client });
    await stage.turn(client, 'Read them all.', [...readAll('/work/app', files), answer('Read them.')]);
    expect(stage.api.refusals()).toEqual([]);
    return { stage, client };
  }

  test('is counted and compacted at the size that is sent', async () => {
    const { stage, client } = await outgrow();
    client.type('Go on.');
    expect(await client.countTokens()).toBeLessThan(200_000);
    await client.finishTurn();
    await client.compact();

    expect(await stage.turn(client, 'Go on.', [answer('Going.')])).toBe('Going.');
    expect(stage.api.refusals()).toEqual([]);
    expect(Math.max(...stage.ledger.map(({ baselineContextTokens }) => baselineContextTokens))).toBeLessThanOrEqual(
      200_000,
    );
  });

  test.each([{ strategy: 'off' }, { strategy: 'observe' }, { strategy: 'compress' }, { paused: true }])(
    'still answers, and can be compacted, after the change %o',
    async (changes) => {
      const { stage, client } = await outgrow();
      await stage.configure(changes);
      await stage.restart();

      expect(await stage.turn(client, 'Go on.', [read('large0.js'), answer('Going.')])).toBe('Going.');
      await client.compact();
      await stage.turn(client, 'And on.');

      expect(stage.api.refusals()).toEqual([]);
      expect(stage.api.calls().at(-1).raw.toString()).toBe(client.sent.at(-1));
    },
  );

  test('can be compacted when the API has a smaller window than the model is listed with', async () => {
    const { stage, client } = await outgrow({
      window: 200_000,
      client: { model: 'claude-sonnet-4-6' },
      settings: { strategy: 'project' },
    });
    await stage.configure({ strategy: 'off' });

    // The real client answers "prompt is too long" by compacting, so either way out will do.
    await stage.turn(client, 'Go on.').catch(() => client.compact());

    expect(await stage.turn(client, 'And on.', [answer('Going.')])).toBe('Going.');
  });

  test("still answers when the session's data is deleted", async () => {
    const { stage, client } = await outgrow();
    await stage.control().call(dataApi.deleteSession, { sessionId: client.sessionId });

    expect(await stage.turn(client, 'Go on.', [answer('Going.')])).toBe('Going.');
    expect(stage.api.refusals()).toEqual([]);
  });

  test('lets the real client carry on and compact after projection is switched off', async () => {
    const stage = await startStage({ settings: { ceiling: 150_000 } });
    const sandbox = createSandbox(files);
    const say = (prompt, args = ['--continue']) => runClaude(sandbox, { prompt, baseUrl: stage.url, model, args });
    stage.book.cue([...readAll(sandbox.project, files), answer('Read them.')]);
    const { sessionId } = await say('Read them all.', []);
    expect(stage.ledger.filter(({ kind }) => kind === 'compaction')).toEqual([]);

    await stage.choose(sessionId, 'off');
    const runs = [await say('Go on.'), await say('/compact'), await say('And on.')];

    expect(runs.map(({ code }) => code)).toEqual([0, 0, 0]);
    expect(stage.api.refusals()).toEqual([]);
    expect(textIn(stage.last())).toContain('This session is being continued');
  });
});

test('a history of more bytes than the API takes still answers when projection is switched off', async () => {
  const stage = await startStage({ settings: { strategy: 'constant' } });
  const picture = { type: 'image', source: { type: 'base64', media_type: 'image/png', data: 'A'.repeat(4_500_000) } };
  const client = stage.client({ tools: { Read: () => ({ content: [picture] }) } });
  await stage.turn(client, 'Look.', [
    ...Array.from({ length: 8 }, (_, index) => read(`${index}.png`)),
    answer('Seen.'),
  ]);

  await stage.configure({ strategy: 'off' });

  expect(await stage.turn(client, 'Go on.', [answer('Going.')])).toBe('Going.');
  expect(client.sent.at(-1).length).toBeGreaterThan(32 * 2 ** 20);
});

describe('a checkpoint that the API refuses', () => {
  /** An API that accepts only requests that extend the last one it accepted. */
  function refuseRewrites(stage) {
    const { model } = stage.book;
    let accepted;
    stage.book.model = (request) => {
      if (accepted && !extendsRequest(accepted, request.body)) {
        return { fault: { kind: 'status', status: 400, message: 'A rule that nobody has heard of.' } };
      }
      accepted = request.body;
      return model(request);
    };
  }

  test.each(['project', 'constant'])(
    'under %s is taken back unseen, reported, and not tried on every call',
    async (strategy) => {
      const stage = await startStage({ settings: { ...settings, strategy } });
      const client = stage.client({ files: filler });
      refuseRewrites(stage);

      await stage.turn(client, 'One.', busywork());
      await stage.restart();
      await stage.turn(client, 'Two.', busywork());
      await stage.turn(client, 'Three.', busywork());

      expect(client.sent).toHaveLength(39);
      // One cut inside a tool loop, and one at a prompt.
      expect([1, 2]).toContain(stage.api.refusals().length);
      expect(stage.incidents.map(({ kind }) => kind)).toEqual(stage.api.refusals().map(() => 'checkpoint-refused'));
      expect(stage.ledger.filter(({ status }) => status === 200)).toHaveLength(39);
    },
  );

  test('is taken back also when its first try was lost to an outage', async () => {
    const stage = await startStage({ settings: { strategy: 'compress' } });
    const client = stage.client({ files: filler });
    refuseRewrites(stage);
    await stage.turn(client, 'One.', busywork());
    await stage.choose(client.sessionId, 'project');

    stage.api.inject({ kind: 'status', status: 529 });
    await expect(stage.turn(client, 'Two.', [answer('Two.')])).rejects.toMatchObject({ status: 529 });
    await stage.restart();

    expect(await client.finishTurn()).toBe('Two.');
  });

  test('falls back on the checkpoint before it, not on the full history', async () => {
    const stage = await startStage({ settings });
    const client = stage.client({ files: filler });
    await stage.turn(client, 'One.', busywork());
    const from = stage.api.calls().length - 1;
    refuseRewrites(stage);

    await stage.turn(client, 'Two.', busywork());

    expect(stage.api.refusals()).toHaveLength(1);
    expect(
      rewritesIn(
        stage.api
          .calls()
          .slice(from)
          .filter(({ status }) => status === 200),
      ),
    ).toEqual([]);
  });

  test('long after it was accepted gives way to the full history, with an incident', async () => {
    const stage = await startStage({ settings });
    const client = stage.client({ files: filler });
    await stage.turn(client, 'One.', busywork());
    const { model } = stage.book;
    const refusal = { fault: { kind: 'status', status: 400, message: 'A new rule.' } };
    stage.book.model = (request) =>
      roundsIn(request.body).some(({ inserted }) => inserted) ? refusal : model(request);
    expect(await stage.turn(client, 'Two.', [answer('Two.')])).toBe('Two.');
    expect(stage.incidents.map(({ kind }) => kind)).toEqual(['checkpoint-refused']);
  });

  test('is not blamed when the previous form is refused too, and the client sees the error', async () => {
    const stage = await startStage({ settings: { strategy: 'compress' } });
    const client = stage.client({ files: filler });
    await stage.turn(client, 'One.', busywork());
    await stage.choose(client.sessionId, 'project');
    const broke = { kind: 'status', status: 400, message: 'Your credit balance is too low.' };

    stage.api.inject(broke, broke);
    await expect(stage.turn(client, 'Two.')).rejects.toThrow('credit balance');
    await client.finishTurn();

    expect(stage.incidents.filter(({ kind }) => kind === 'checkpoint-refused')).toEqual([]);
    expect(stage.ledger.at(-1).contextTokens).toBeLessThan(35_000);
  });
});

test('a session carries on when its stored data is lost, at the cost of one reported refusal', async () => {
  const stage = await startStage({ settings });
  const client = stage.client({ files: filler, tools: { Bash: () => ({ content: noisyBuild() }) } });
  await stage.turn(client, 'One.', [bash('make'), ...busywork()]);

  const { database } = dataPaths(stage.dataDir);
  await stage.restart(() => ['', '-wal', '-shm'].forEach((suffix) => rmSync(database + suffix, { force: true })));

  expect(await stage.turn(client, 'Two.', [bash('make'), answer('Two.')])).toBe('Two.');
  expect(stage.api.refusals().length).toBeLessThanOrEqual(1);
  expect(stage.incidents.filter(({ kind }) => kind === 'thinking-refused')).toHaveLength(stage.api.refusals().length);
});

test('a session carries on when an upgrade of the client changes its system prompt', async () => {
  const stage = await startStage({ settings });
  const client = stage.client({ files: filler });
  await stage.turn(client, 'One.', busywork());

  client.options.preambleLength += 100;

  expect(await stage.turn(client, 'Two.', busywork())).toBe('Read them.');
  // A direct client pays the same one refusal.
  expect(stage.api.refusals().length).toBeLessThanOrEqual(1);
  expect(stage.incidents.filter(({ kind }) => kind === 'checkpoint-refused')).toEqual([]);
});

test('a ceiling below what can never be folded does not bring a rewrite on every call', async () => {
  const stage = await startStage({ settings: { strategy: 'project', ceiling: 20_000 } });
  const small = sources('small', 30, 300);
  await stage.turn(stage.client({ files: small, preambleLength: 75_000 }), 'Read.', readAll('/work/app', small));

  expect(stage.cuts().length).toBeLessThan(5);
});
