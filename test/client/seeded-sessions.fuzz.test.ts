// The real client, in auto mode, through sessions with parallel calls, failures, a skill and subagents. Then a checkpoint.
import { describe, expect, onTestFinished, test } from 'vitest';
import { cliCommand } from '../../electron/install/installation.ts';
import { modelPace } from '../../electron/lab/mock/deliver.ts';
import { openHeadlessClient } from '../../electron/lab/mock/headless-client.ts';
import { COMPACTION_OPENING } from '../../electron/lab/mock/playbook.ts';
import { cueTurn, seededSession } from '../../electron/lab/mock/seeded-session.ts';
import { answer } from '../../electron/lab/mock/steps.ts';
import { CLAUDE_BINARY, createSandbox, runIn } from '../support/claude.ts';
import { writeFiles } from '../support/folders.ts';
import { fuzzRuns } from '../support/fuzz.ts';
import { textIn } from '../support/shown.ts';
import { startStage } from '../support/stage.ts';

const WAYS_IN = ['proxy', 'mod'];
const SEEDS = Array.from({ length: fuzzRuns(3) }, (_, seed) => seed);

const WAYS = {
  proxy: {
    connect: (stage) => ({ ANTHROPIC_BASE_URL: stage.url }),
    // The proxy cuts at the first call after the cache has expired.
    askForCheckpoint: (stage) => stage.takeBreak(),
  },
  mod: {
    async connect(stage, sandbox) {
      const [program, ...rest] = cliCommand();
      const args = [...rest, 'connect', '--via', 'mod', '--yes', '--data-dir', stage.dataDir];
      expect(await runIn(sandbox, program, args)).toMatchObject({ code: 0 });
      return { ANTHROPIC_BASE_URL: stage.api.url };
    },
    async askForCheckpoint(stage, client) {
      await client.ask('/plateau-checkpoint');
      const outcome = () => [stage.incidents, client.events.some(({ subtype }) => subtype === 'compact_boundary')];
      await expect.poll(outcome).toEqual([[], true]);
    },
  },
};

const hasResult = (events, id) =>
  events.some(
    ({ message }) => Array.isArray(message?.content) && message.content.some((block) => block.tool_use_id === id),
  );

describe.each(WAYS_IN)('through the %s', (via) => {
  test.each(SEEDS)('session %i gets its checkpoint, loses no instruction and is counted in full', async (seed) => {
    const sandbox = createSandbox();
    const { files, turns, instructions } = seededSession({ seed, project: sandbox.project, extraMoves: seed % 5 });
    writeFiles(sandbox.project, files);
    let overtaken = 0;
    // A reply that opens with a read goes on only once that has its result, so rows interleave however busy the machine is.
    const pace = (ended, reply) =>
      ended.name === 'Read' && ended === reply.find(({ type }) => type === 'tool_use')
        ? client.until((events) => hasResult(events, ended.id)).then(() => overtaken++)
        : modelPace(ended, reply);
    const stage = await startStage({ pace });
    const env = { ...sandbox.env, ...(await WAYS[via].connect(stage, sandbox)) };
    const client = openHeadlessClient({ program: CLAUDE_BINARY, project: sandbox.project, env });
    onTestFinished(() => client.kill());

    for (const turn of turns) {
      cueTurn(stage.book, turn);
      await client.ask(turn.prompt);
    }
    const before = textIn(stage.last());
    const findings = turns.flatMap(({ subagents }) => subagents.map(({ finding }) => finding));
    expect([...instructions, ...findings].filter((sentence) => !before.includes(sentence))).toEqual([]);
    expect(overtaken).toBeGreaterThan(5);

    await WAYS[via].askForCheckpoint(stage, client);
    stage.book.cue([answer('Nothing is left.')]);
    await client.ask('What is left?');
    await client.close();

    const after = textIn(stage.last());
    const calls = stage.api.calls();
    expect([stage.api.refusals(), stage.incidents]).toEqual([[], []]);
    expect(after.length).toBeLessThan(before.length * 0.75);
    expect([...instructions, 'What is left?'].filter((sentence) => !after.includes(sentence))).toEqual([]);
    expect(calls.filter(({ raw }) => raw.includes(COMPACTION_OPENING))).toHaveLength(0);
    await expect.poll(() => stage.session(client.sessionId)).toMatchObject({ via, calls: calls.length });
    const { checkpoints, costUsd } = await stage.session(client.sessionId);
    expect(checkpoints).toBeGreaterThan(0);
    expect(costUsd).toBeCloseTo(stage.api.costUsd(), 6);
  });
});
