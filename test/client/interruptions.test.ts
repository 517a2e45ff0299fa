import { PassThrough } from 'node:stream';
import { describe, expect, test } from 'vitest';
import { answer, bash, read } from '../../electron/lab/mock/steps.ts';
import { readAll, sources } from '../support/chores.ts';
import { CLAUDE_BINARY, createSandbox, runClaude, runIn } from '../support/claude.ts';
import { placesOf } from '../support/shown.ts';
import { MODELS, startStage } from '../support/stage.ts';

const files = sources('f', 5, 4000);

describe.each(MODELS)('Claude Code on %s', (model) => {
  test('keeps a message that was typed while a tool ran through every later checkpoint', async () => {
    const stage = await startStage({ settings: { strategy: 'constant' } });
    const sandbox = createSandbox(files);
    const keyboard = new PassThrough();
    const type = (content) =>
      keyboard.write(`${JSON.stringify({ type: 'user', message: { role: 'user', content } })}\n`);
    const typed = 'One more thing: keep the tabs.';
    stage.book.cue(
      (function* () {
        type(typed);
        let request;
        do request = yield bash('sleep 0.2; cat f0.js');
        while (placesOf(request.body, typed).length === 0);
        for (const step of readAll(sandbox.project, files)) yield step;
        keyboard.end();
        yield answer('Read them.');
      })(),
    );

    type('Read the files.');
    const streaming = ['--input-format', 'stream-json', '--output-format', 'stream-json', '--verbose'];
    const args = ['-p', '--model', model, '--permission-mode', 'default', '--allowedTools', 'Bash', ...streaming];
    const { code } = await runIn(sandbox, CLAUDE_BINARY, args, { ANTHROPIC_BASE_URL: stage.url }, keyboard);

    expect([code, stage.api.refusals()]).toEqual([0, []]);
    const places = stage.api.calls().map(({ body }) => placesOf(body, typed));
    const [arrivedAs] = places.filter((found) => found.length > 0);
    expect(stage.cuts().length).toBeGreaterThanOrEqual(5);
    expect(places.slice(-6)).toEqual(Array(6).fill(arrivedAs));
  });

  test('recovers from replies that break off at a checkpoint, before and after a finished block', async () => {
    const stage = await startStage({ settings: { strategy: 'constant' } });
    const sandbox = createSandbox(files);
    const broken = (fault) => ({ ...read('f0.js'), text: 'Reading on.', fault });
    const faults = [
      { kind: 'reset', afterEvents: 3 },
      { kind: 'half-event', afterEvents: 10 },
      { kind: 'error-event', afterEvents: 2 },
    ];
    const reads = readAll(sandbox.project, files);
    stage.book.cue([
      ...reads.slice(0, 2),
      ...faults.flatMap((fault, index) => [broken(fault), reads[index + 2]]),
      answer('Read them.'),
    ]);

    const run = await runClaude(sandbox, { prompt: 'Read the files.', baseUrl: stage.url, model });

    expect([run.result, stage.api.refusals()]).toEqual(['Read them.', []]);
    expect(stage.incidents.filter(({ kind }) => kind !== 'upstream')).toEqual([]);
  });
});
