import { describe, expect, test } from 'vitest';
import { answer, delegate } from '../../electron/lab/mock/steps.ts';
import { runClaude } from '../support/claude.ts';
import { placesOf, rewritesIn, roundsIn, thinkingIn } from '../support/shown.ts';
import { startStage } from '../support/stage.ts';
import { createTask, RULE } from './task.ts';

const PROMPT = 'Make v1 assignable in every module, and leave the rest alone.';

describe.each([
  ['its default model', undefined],
  ['Sonnet 4.6', 'claude-sonnet-4-6'],
])('Claude Code on %s', (_name, model) => {
  async function start(settings = {}) {
    const stage = await startStage({ settings });
    const task = createTask();
    const say = async (prompt, steps = []) => {
      const args = stage.ledger.length > 0 ? ['--continue'] : [];
      stage.book.cue(steps);
      const run = await runClaude(task.sandbox, { prompt, baseUrl: stage.url, model, args });
      expect(run, run.result).toMatchObject({ code: 0, denials: [] });
      return run;
    };
    const expectNoTrouble = () => expect([stage.api.refusals(), stage.incidents]).toEqual([[], []]);
    return { stage, task, say, expectNoTrouble };
  }

  test('finishes a long task across a break and --continue, for less than it would have paid', async () => {
    const { stage, task, say, expectNoTrouble } = await start();

    const first = await say(PROMPT, task.editModules(task.names, stage.takeBreak));
    expect(stage.api.calls().length).toBeGreaterThanOrEqual(40);
    expect(stage.cuts()).not.toEqual([]);
    await stage.restart();
    const second = await say('Now sign the first and the last.', task.signModules([task.names[0], task.names.at(-1)]));

    expectNoTrouble();
    task.expectFilesRight(16);
    expect(second).toMatchObject({ sessionId: first.sessionId, result: 'Signed module0.js, module15.js.' });
    expect(rewritesIn(stage.api.calls()).map((index) => stage.ledger[index])).toEqual(stage.cuts());
    expect([placesOf(stage.last(), PROMPT), placesOf(stage.last(), RULE)]).toEqual([['user'], ['user']]);
    expect(thinkingIn(stage.last())).not.toEqual([]);
    const session = await stage.session(first.sessionId);
    expect(session).toMatchObject({ project: task.sandbox.project, firstPrompt: PROMPT });
    expect(session.costUsd).toBeCloseTo(stage.api.costUsd(), 6);
    expect(session.costUsd).toBeLessThan(session.baselineUsd);
  });

  test('hands a long task to a subagent, which gets checkpoints of its own', async () => {
    const { stage, task, say, expectNoTrouble } = await start({ strategy: 'project', ceiling: 60_000 });
    stage.book.cueSubagent(task.editModules(task.names));

    await say(PROMPT, [delegate('Edit the modules', 'Make v1 assignable everywhere.'), answer('The subagent did it.')]);
    await say('Now sign one.', task.signModules(['module3.js']));

    expectNoTrouble();
    task.expectFilesRight(16);
    const agentId = stage.api.calls()[1].headers['x-claude-code-agent-id'];
    expect(stage.cuts(agentId).length).toBeGreaterThanOrEqual(2);
    expect(placesOf(stage.last(), 'Edited module0.js, module1.js')).toEqual(['tool_result']);
  });

  test('compacts a projected session, and carries on', async () => {
    const { stage, task, say, expectNoTrouble } = await start({ strategy: 'project', ceiling: 60_000 });
    await say(PROMPT, task.editModules(task.names.slice(0, 8)));
    const cutsBefore = stage.cuts().length;
    const { contextTokens } = stage.ledger.at(-1);

    await say('/compact');
    const compaction = stage.ledger.at(-1);
    await say('Do the others.', task.editModules(task.names.slice(8)));

    expect(compaction).toMatchObject({ kind: 'compaction', status: 200 });
    expect(compaction.decision.action).not.toBe('cut');
    expect(compaction.usage.cacheRead).toBeGreaterThan(contextTokens * 0.9);
    expect(cutsBefore).toBeGreaterThan(0);
    expect(stage.cuts().length).toBeGreaterThan(cutsBefore);
    task.expectFilesRight(16);
    expectNoTrouble();
  });

  test('gets its full history when projection is switched off midway, and a short one when it is on again', async () => {
    const { stage, task, say, expectNoTrouble } = await start({ strategy: 'project', ceiling: 60_000 });
    const switches = new Map([
      [28, 'off'],
      [38, 'project'],
    ]);
    const { model: script } = stage.book;
    stage.book.model = async (request) => {
      const strategy = switches.get(stage.api.calls().length);
      if (strategy) await stage.choose(request.headers['x-claude-code-session-id'], strategy);
      return script(request);
    };

    await say(PROMPT, task.editModules(task.names));

    expectNoTrouble();
    task.expectFilesRight(16);
    const roundsAt = (call) => roundsIn(stage.api.calls()[call].body).length;
    expect(roundsAt(27)).toBeLessThan(27);
    expect([roundsAt(28), roundsAt(37)]).toEqual([28, 37]);
    expect(roundsAt(38)).toBeLessThan(28);
    expect(rewritesIn(stage.api.calls().slice(28, 38))).toEqual([]);
  });
});
