// For random sessions, what the app says is held to what the API received and billed.
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { textOf } from '../../electron/core/history/wire.ts';
import { answer, bash, edit, read } from '../../electron/lab/mock/steps.ts';
import { sessionsApi } from '../../shared/api/sessions.ts';
import { sentItemsOf } from '../../shared/inspection.ts';
import { promptTokens } from '../../shared/usage.ts';
import { noisyBuild, sources } from '../support/chores.ts';
import { fuzzRuns } from '../support/fuzz.ts';
import { blocksIn } from '../support/shown.ts';
import { MODELS, startStage } from '../support/stage.ts';

const files = sources('f', 14, 9000);
const path = fc.integer({ min: 0, max: 13 }).map((index) => `/work/app/f${index}.js`);
const step = fc.oneof(
  { weight: 5, arbitrary: path.map((each) => read(each)) },
  path.map((each) => edit(each, 'const v1 ', 'let v1 ')),
  fc.constantFrom(bash('make build'), bash('ls')),
);
const prompt = fc.record({ steps: fc.array(step, { minLength: 4, maxLength: 9 }), isAfterBreak: fc.boolean() });
const session = fc.record({
  model: fc.constantFrom(...MODELS),
  autoMode: fc.boolean(),
  lifetime: fc.constantFrom('5m', '1h'),
  prompts: fc.array(prompt, { minLength: 3, maxLength: 7 }),
});

test.each(await fc.sample(fc.noBias(session), { seed: 16, numRuns: fuzzRuns(8) }))(
  'the Inspector is the request, and `restoreUsd` is what leaving adds to the next bill: %#',
  async ({ prompts, ...options }) => {
    const stage = await startStage({ window: 1_000_000, settings: { ceiling: 60_000, extendCache: false } });
    const client = stage.client({
      ...options,
      files,
      tools: { Bash: ({ command }) => ({ content: noisyBuild(command) }) },
    });
    const { sessionId } = client;
    for (const { steps, isAfterBreak } of prompts) {
      if (isAfterBreak) stage.takeBreak();
      await stage.turn(client, 'Carry on.', [...steps, answer('Done.')]);

      const { body, usage } = stage.api.calls().at(-1);
      const inspection = await stage.control().call(sessionsApi.inspect, { sessionId });
      const items = sentItemsOf(inspection);
      expect(inspection.tokens).toBe(promptTokens(usage));
      expect(Math.abs(items.reduce((sum, { tokens }) => sum + tokens, 0) - inspection.tokens)).toBeLessThanOrEqual(
        items.length,
      );
      const opened = await Promise.all(
        items.flatMap(({ id }) =>
          id ? stage.control().call(sessionsApi.text, { sessionId, conversationId: 'main', id }) : [],
        ),
      );
      const shown = opened.map(({ sent }) => sent).join('\n');
      const received = blocksIn(body)
        .filter(({ type }) => type === 'text' || type === 'tool_result')
        .map(textOf);
      expect(received.filter((text) => !shown.includes(text))).toEqual([]);
      expect(shown.split('export const v9 ').length).toBe(received.join('\n').split('export const v9 ').length);
    }

    // The first may bring a checkpoint.
    for (const _ of [1, 2, 3]) await stage.turn(client, 'And now?');
    const usual = stage.api.calls().at(-1).costUsd;
    const { restoreUsd } = await stage.session(sessionId);
    await stage.choose(sessionId, 'off');
    await stage.turn(client, 'And now?');
    const billed = stage.api.calls().at(-1).costUsd;
    expect(Math.abs(restoreUsd + usual - billed)).toBeLessThan(0.15 * billed);
  },
);
