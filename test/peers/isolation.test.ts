// Nothing may cross from one conversation, or one branch of it, into another.
import { existsSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { answer, bash, edit, read } from '../../electron/lab/mock/steps.ts';
import { dataApi } from '../../shared/api/settings.ts';
import { readAll, source, sources } from '../support/chores.ts';
import { extendsRequest, fileAsShown, pathsNamed, savedWithinReach, rewritesIn, textIn } from '../support/shown.ts';
import { MODELS, startStage } from '../support/stage.ts';

const filler = sources('filler', 12, 4000);
const busywork = () => [...readAll('/work/app', filler), answer('Read them.')];
const settings = { strategy: 'project', ceiling: 35_000 } as const;

describe.each(MODELS)('on %s', (model) => {
  test.each([
    ['a rewind', true],
    ['a fork', false],
  ])('after %s to the second turn, nothing of the abandoned branch appears', async (_how, sameSession) => {
    const stage = await startStage({ settings });
    const client = stage.client({ model, files: { ...filler, 'a.txt': 'original\n' } });
    await stage.turn(client, 'One.', busywork());
    await stage.turn(client, 'Two.', [read('/work/app/a.txt'), answer('Two.')]);
    const atBranch = stage.last();
    const branch = client.branch(sameSession ? { sessionId: client.sessionId } : {});
    const abandoned = [edit('/work/app/a.txt', 'original', 'ABANDONED'), bash('touch ABANDONED'), ...busywork()];
    await stage.turn(client, 'ABANDONED idea.', abandoned);
    const from = stage.api.calls().length;

    await stage.turn(branch, 'Three.', busywork());

    const calls = stage.api.calls().slice(from);
    expect(calls.filter(({ raw }) => raw.includes('ABANDONED'))).toEqual([]);
    expect(rewritesIn(calls)).not.toEqual([]);
    expect(extendsRequest(atBranch, calls[0].body)).toBe(true);
    expect(stage.api.refusals()).toEqual([]);
  });

  test('a fork and its parent both carry on, each from the checkpoint that they shared', async () => {
    const stage = await startStage({ settings });
    const parent = stage.client({ model, files: filler });
    await stage.turn(parent, 'One.', busywork());
    const forks = [parent.branch(), parent.branch({ sessionId: parent.sessionId, agentId: 'afork' })];

    for (const [index, client] of [...forks, parent, ...forks].entries()) {
      await stage.turn(client, `Turn ${index}.`, busywork());
      await stage.restart();
    }

    expect([stage.api.refusals(), stage.incidents]).toEqual([[], []]);
    expect(textIn(stage.last()).match(/Turn \d/g)).toEqual(['Turn 1', 'Turn 4']);
  });

  test('one session resumed in two terminals at once keeps its two histories apart', async () => {
    const stage = await startStage({ settings });
    const first = stage.client({ model, files: filler });
    await stage.turn(first, 'One.', busywork());
    const terminals = Object.entries({ LEFT: first, RIGHT: first.branch({ sessionId: first.sessionId }) });
    for (const [side, client] of terminals) client.type(`${side} prompt.`);

    for (const name of Object.keys(filler)) {
      for (const [side, client] of terminals) {
        stage.book.cue([{ ...read(name), text: `${side} remark.` }], client.sessionId);
        await client.step();
        expect(new Set(textIn(stage.last()).match(/LEFT|RIGHT/g))).toEqual(new Set([side]));
      }
    }
    expect([stage.api.refusals(), stage.incidents]).toEqual([[], []]);
  });

  test("a fork can still read what its markers name after its parent's data is deleted", async () => {
    const stage = await startStage({ settings });
    const parent = stage.client({ model, files: filler, tools: { Bash: () => ({ content: source('output', 9000) }) } });
    await stage.turn(parent, 'One.', [bash('./migrate'), ...busywork()]);
    const fork = parent.branch();
    await stage.turn(fork, 'Two.');

    await stage.control().call(dataApi.deleteSession, { sessionId: parent.sessionId });
    await stage.turn(fork, 'Three.');

    const named = pathsNamed(stage.last(), stage.saved);
    expect(named).not.toEqual([]);
    expect(named.filter((path) => !existsSync(path))).toEqual([]);
  });

  test('two sessions with the same prompt, path and call ids each see only their own content', async () => {
    const stage = await startStage({ settings: { strategy: 'constant' } });
    const owners = ['ALPHA', 'BETA'];
    const withId = (id, step) => ({ calls: [{ ...step.calls[0], id }] });
    const clients = owners.map((owner) => {
      const tools = { Bash: () => ({ content: source(owner, 14_000) }) };
      return stage.client({ model, tools, files: { ...filler, '.env': `KEY=${owner}\n` } });
    });

    await Promise.all(
      clients.map((client) =>
        stage.turn(client, 'Look.', [
          withId('toolu_1', read('/work/app/.env')),
          withId('toolu_2', bash('./rotate')),
          ...busywork(),
        ]),
      ),
    );

    for (const [index, { sessionId }] of clients.entries()) {
      const calls = stage.api.calls().filter(({ headers }) => headers['x-claude-code-session-id'] === sessionId);
      const saved = [...savedWithinReach(calls.at(-1).body, stage.saved).values()];
      expect(saved.join()).toContain(owners[index]);
      expect([...saved, ...calls.map(({ raw }) => raw)].filter((text) => text.includes(owners[1 - index]))).toEqual([]);
      expect(fileAsShown(calls[2].body, '/work/app/.env')).toBe(`KEY=${owners[index]}\n`);
    }
  });

  test('three subagents with one prompt, interleaved under one session, each keep a stable prefix', async () => {
    const stage = await startStage({ settings });
    const parent = stage.client({ model, files: filler });
    const agents = ['a1', 'a2', 'a3'];

    await Promise.all(agents.map((id) => stage.turn(parent.subagent(id), 'Read everything.', busywork())));

    for (const id of agents) {
      const calls = stage.api.calls().filter(({ headers }) => headers['x-claude-code-agent-id'] === id);
      const rows = stage.ledger.filter(({ conversationId }) => conversationId === id);
      expect(stage.cuts(id)).not.toEqual([]);
      expect(rewritesIn(calls).map((index) => rows[index])).toEqual(stage.cuts(id).filter((cut) => cut !== rows[0]));
    }
    expect(stage.ledger.filter(({ cacheMiss }) => cacheMiss)).toEqual([]);
    expect(stage.api.refusals()).toEqual([]);
  });
});
