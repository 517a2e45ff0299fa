// The service's side of the mod, for what the real client cannot be made to do.
import { join } from 'node:path';
import { throwawayFolder } from '../support/folders.ts';
import { readOnce } from '../../electron/store/reader.ts';
import { incidentsApi } from '../../shared/api/overview.ts';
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
  const call = (tokens, more = {}) => {
    const step = {
      model: prepare.model,
      input_tokens: 0,
      output_tokens: 9,
      cache_read_input_tokens: 0,
      cache_creation_input_tokens: tokens,
    };
    const request = { ...history, messages: client.messages.slice(0, -1) };
    return send({ ...prepare, history: request, type: 'call', step, stopReason: 'end_turn', ageMs: 0, ...more });
  };
  return { send, prepare, call };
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

test('after a checkpoint has failed no quote counts on one, until one has worked', async () => {
  const stage = await startStage();
  const { send, prepare, call } = await modOn(stage);
  async function coldQuote() {
    stage.takeBreak();
    const { cost, off } = (await stage.session('s')).nextCall;
    return cost < off.cost / 2 ? 'with a cut' : 'as it is';
  }
  const open = async () => (await stage.control().call(incidentsApi.list)).filter(({ dismissed }) => !dismissed);

  await call(140_000);
  expect(await coldQuote()).toBe('with a cut');
  await send({ type: 'outcome', who, outcome: 'unmatched' });
  expect([await coldQuote(), await open()]).toMatchObject(['as it is', [{ kind: 'mod', sessionId: 's' }]]);
  await call(140_000);
  expect(await coldQuote()).toBe('as it is');

  await send(prepare);
  await send({ type: 'outcome', who, outcome: 'made' });
  expect([await coldQuote(), await open()]).toEqual(['with a cut', []]);
});

test('a summary that the client writes when idle teaches the baseline to do the same', async () => {
  const stage = await startStage();
  const { call } = await modOn(stage);
  const compactsAt = 367_000;
  await call(140_000, { compactsAt });
  stage.wait(54 * 60_000);
  await call(140_000, { compactsAt, type: 'summary', trigger: 'auto' });

  const limits = await readOnce(stage.dataDir, (db) =>
    db.prepare("SELECT data FROM notes WHERE name = 'limits'").get(),
  );
  expect(stage.ledger.map(({ kind }) => kind)).toEqual(['turn', 'compaction']);
  expect(JSON.parse(limits.data)).toEqual({ [`idle ${who.version}`]: 140_000 });
});

test("histories are held up to a size, and one terminal never extends another's", async () => {
  const { send, prepare } = await modOn(await startStage());
  const large = [{ role: 'user', content: 'x'.repeat(13_000_000) }];
  const usage = { ...prepare.usage, promptCache: { ttl: '1h', expiresAt: Date.now() + 3_600_000 } };
  const tell = (sessionId, history) => send({ ...prepare, usage, who: { ...who, sessionId }, history }, 3_000_000);
  const more = { from: 1, sender: 'one', messages: [] };

  for (const sessionId of ['older', 'newer']) await tell(sessionId, { from: 0, sender: 'one', messages: large });

  expect(await tell('newer', more)).toHaveProperty('waitMs');
  expect(await tell('newer', { ...more, sender: 'two' })).toEqual({ needsAll: true });
  expect(await tell('older', more)).toEqual({ needsAll: true });
});

test('a stub that a tool has forged gets no file copied, from another project or from anywhere else', async () => {
  const { send, prepare } = await modOn(await startStage());
  const home = throwawayFolder({ 'shop/parent.jsonl': '', 'shop/0123456789.txt': 'not saved by Plateau' });
  const from = (name) => ({ ...who, sessionId: name, transcriptPath: join(home, `${name}.jsonl`) });
  const { stubs } = await send({ ...prepare, who: from('shop/parent') });
  const inherit = (name, texts) => send({ type: 'inherit', who: from(name), stubs: texts });

  expect(await inherit('shop/fork', Object.values(stubs))).toEqual({
    text: expect.stringContaining('shop/fork/plateau/'),
  });
  expect(await inherit('blog/fork', Object.values(stubs))).toEqual({});
  expect(await inherit('shop/other', [`[Plateau left out 1 lines, saved in ${home}/shop/0123456789.txt ]`])).toEqual(
    {},
  );
});

test('a break in which the mod never asked for the checkpoint that was due is an incident', async () => {
  const stage = await startStage();
  const { send, prepare, call } = await modOn(stage);
  const messages = [...prepare.history.messages, { role: 'user', content: 'And now?' }];
  const prompt = () => call(140_000, { history: { ...prepare.history, messages } });
  await call(140_000);

  stage.takeBreak();
  await send(prepare);
  await prompt();
  expect([stage.ledger.at(-1).decision.reason, stage.incidents]).toEqual(['missed', []]);

  stage.takeBreak();
  await prompt();
  expect(stage.incidents).toMatchObject([{ kind: 'mod', message: expect.stringContaining('had not asked') }]);
});
