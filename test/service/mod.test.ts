// The service's side of the mod, for what the real client cannot be made to do.
import { expect, test } from 'vitest';
import { readAll, sources } from '../support/chores.ts';
import { startStage } from '../support/stage.ts';
import { findService } from '../../electron/instance/discovery.ts';

const who = { sessionId: 's', cwd: '/work/app', version: '2.1.358', transcriptPath: '/nowhere' };

async function modOn(stage) {
  const { controlUrl, token } = await findService(stage.dataDir);
  const files = sources('module', 16, 8000);
  const client = stage.client({ url: stage.api.url, model: 'claude-sonnet-4-6', files });
  await stage.turn(client, 'Read.', readAll('/work/app', files));
  async function send(event, size = Infinity) {
    const text = JSON.stringify(event);
    for (let at = 0; ; at += size) {
      const isLast = at + size >= text.length;
      const reply = await fetch(`${controlUrl}/api/v1/mod.send`, {
        method: 'POST',
        headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
        body: JSON.stringify({ id: 'upload', at, piece: text.slice(at, at + size), isLast }),
      });
      if (isLast) return reply.ok ? reply.json() : reply.status;
    }
  }
  const history = { from: 0, sender: 'one', messages: client.messages };
  const prepare = {
    type: 'prepare',
    who,
    history,
    usage: { context: { window: 1e6 }, rateLimits: [] },
    model: 'claude-sonnet-4-6',
    occasion: 'cold',
  };
  return { send, prepare };
}

test('a history comes in parts, and an event of an unknown shape is refused', async () => {
  const { send, prepare } = await modOn(await startStage());
  expect(await send(prepare, 20_000)).toEqual({ stubs: expect.any(Object) });
  expect(await send({ ...prepare, usage: 'a later API' })).toBe(400);
});

test('a cut that went unanswered stops all cuts on that version of the client, also after a restart', async () => {
  const stage = await startStage();
  await (await modOn(stage)).send({ type: 'outcome', who, outcome: 'summarised' });
  await stage.restart();
  const { send, prepare } = await modOn(stage);
  expect(stage.incidents).toMatchObject([{ kind: 'mod' }]);
  expect(await send(prepare)).toEqual({ reason: expect.stringContaining('no more checkpoints') });
  expect(await send({ ...prepare, who: { ...who, version: '2.1.359' } })).toEqual({ stubs: expect.any(Object) });
});

test("the client's own compaction is answered only where the user has asked for that, and Off makes no checkpoint", async () => {
  const stage = await startStage({ settings: { modAnswersCompaction: false } });
  const { send, prepare } = await modOn(stage);
  const step = {
    model: prepare.model,
    input_tokens: 130_000,
    output_tokens: 9,
    cache_read_input_tokens: 0,
    cache_creation_input_tokens: 0,
  };
  await send({ ...prepare, type: 'call', step, stopReason: 'end_turn', ageMs: 0 });
  expect(await send({ ...prepare, occasion: 'full' })).toEqual({});
  await stage.configure({ modAnswersCompaction: true });
  expect(await send({ ...prepare, occasion: 'full' })).toEqual({ stubs: expect.any(Object) });
  expect(await send(prepare)).toEqual({ waitMs: expect.any(Number) });
  await stage.choose('s', 'off');
  stage.takeBreak();
  expect((await send(prepare)).stubs).toBeUndefined();
});
