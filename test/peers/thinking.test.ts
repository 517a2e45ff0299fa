// Thinking is signed against everything before it, so any rewrite can turn it into a 400.
import { expect, test } from 'vitest';
import { answer, bash, read } from '../../electron/lab/mock/steps.ts';
import { STRATEGIES } from '../../shared/strategies.ts';
import { noisyBuild, readAll, sources } from '../support/chores.ts';
import { textIn, thinkingIn } from '../support/shown.ts';
import { startStage } from '../support/stage.ts';

const files = sources('f', 12, 4000);
const tools = { Bash: ({ command }) => ({ content: noisyBuild(command) }) };
const PROJECTING = { strategy: 'project', ceiling: 40_000 } as const;

test('empty, redacted and non-ASCII thinking between calls comes back to the API exactly as it was given', async () => {
  const stage = await startStage({ settings: PROJECTING });
  const client = stage.client({ files, tools });
  await stage.turn(client, 'Read.', [...readAll('/work/app', files), answer('Read.')]);
  const blocks = [
    { type: 'thinking', thinking: '' },
    { type: 'redacted_thinking' },
    { type: 'tool_use', id: 'toolu_first', name: 'Bash', input: { command: 'make' } },
    { type: 'thinking', thinking: 'Größe ≠ 大小 🙂 \u2028 "quoted" \\ \n' },
  ];

  await stage.turn(client, 'Build.', [{ blocks, calls: bash('make all').calls }, answer('Built.')]);

  expect(stage.cuts()).not.toEqual([]);
  expect(stage.api.refusals()).toEqual([]);
  expect(stage.last().messages.findLast(({ role }) => role === 'assistant').content).toEqual(
    stage.api.calls().at(-2).content,
  );
});

test('a checkpoint drops earlier thinking, and never turns it into text', async () => {
  const stage = await startStage({ settings: PROJECTING });
  const musing = { blocks: [{ type: 'thinking', thinking: 'A private musing.' }], calls: read('f0.js').calls };

  await stage.turn(stage.client({ files }), 'Read.', [musing, ...readAll('/work/app', files), answer('Read.')]);

  const afterCut = stage.api.calls()[stage.ledger.indexOf(stage.cuts().at(-1))];
  expect(thinkingIn(afterCut.body)).toEqual([]);
  expect(textIn(stage.last())).not.toContain('musing');
});

test('a checkpoint, a pause, a restart and a resume cost the client no error and none of its thinking', async () => {
  const stage = await startStage({ settings: PROJECTING });
  const client = stage.client({ files, tools });
  const work = (prompt) => stage.turn(client, prompt, [bash('make'), read('f1.js'), answer('Done.')]);
  await stage.turn(client, 'Read.', [...readAll('/work/app', files), answer('Read.')]);

  await stage.configure({ paused: true });
  await work('While paused.');
  await stage.restart();
  await work('Still paused.');
  await stage.configure({ paused: false });
  await work('Resumed.');

  expect([stage.api.refusals(), stage.incidents]).toEqual([[], []]);
  expect(thinkingIn(client.body())).toHaveLength(stage.api.calls().length);
  expect(thinkingIn(stage.last())).not.toEqual([]);
});

test.each(STRATEGIES)(
  'a session can go from %s to every other strategy and back inside one tool loop',
  async (home) => {
    const stage = await startStage({ settings: { strategy: home, ceiling: 20_000 } });
    const client = stage.client({ files, tools });
    stage.book.cue(
      Array.from({ length: 30 }, (_, index) => (index % 2 ? bash(`make ${index}`) : read(`f${index % 12}.js`))),
    );
    client.type('Work.');
    for (let call = 0; call < 4; call++) await client.step();

    for (const strategy of STRATEGIES.flatMap((other) => [other, home])) {
      await stage.choose(client.sessionId, strategy);
      await client.step();
      await client.step();
    }

    expect([stage.api.refusals(), stage.incidents]).toEqual([[], []]);
  },
);

test('a change of model and back again leaves all thinking valid', async () => {
  const stage = await startStage();
  const client = stage.client({ files });
  for (const model of ['claude-opus-5-6', 'claude-sonnet-5-6', 'claude-opus-5-6', 'claude-sonnet-5-6']) {
    client.options.model = model;
    await stage.turn(client, `Read, as ${model}.`, [...readAll('/work/app', files), answer('Read.')]);
  }

  expect(stage.cuts()).not.toEqual([]);
  expect([stage.api.refusals(), stage.incidents]).toEqual([[], []]);
});

test('a projected session that is resumed without Plateau, and then with it again, carries on', async () => {
  const stage = await startStage({ settings: PROJECTING });
  const client = stage.client({ files });
  await stage.turn(client, 'Read.', [...readAll('/work/app', files), answer('Read.')]);

  client.options.url = stage.api.url;
  await stage.turn(client, 'Direct.', [read('f2.js'), answer('Direct.')]);
  const refusedDirect = stage.api.refusals();
  client.options.url = stage.url;

  expect(await stage.turn(client, 'Back.', [read('f3.js'), answer('Back.')])).toBe('Back.');
  expect(refusedDirect).toHaveLength(1);
  // Plateau has no record of thinking that was produced without it, so the API may refuse that once, and it says so.
  const refusedSince = stage.api.refusals().slice(1);
  expect(refusedSince.length).toBeLessThanOrEqual(1);
  expect(stage.incidents.map(({ kind }) => kind)).toEqual(refusedSince.map(() => 'thinking-refused'));
});

test('no checkpoint is made only to be rid of the newest thinking', async () => {
  const stage = await startStage();
  const client = stage.client({ tools: { Bash: () => ({ content: 'ok' }) } });
  await stage.turn(client, 'Hello.', [{ text: 'Hello.' }]);
  await stage.turn(client, 'Think hard.', [{ ...bash('make'), thinking: 20_000 }, answer('Done.')]);
  expect(stage.cuts()).toEqual([]);
  expect(thinkingIn(stage.last())).toHaveLength(1);
});
