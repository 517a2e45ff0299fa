import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { answer, edit, read } from '../../electron/lab/mock/steps.ts';
import { lookAt, sources } from '../support/chores.ts';
import { createSandbox, runClaude } from '../support/claude.ts';
import { MODELS, startStage } from '../support/stage.ts';

const VISITS = 6;

test.each(MODELS)(
  'on %s, files larger than the world are fetched again once at most, however often the task returns',
  async (model) => {
    const large = sources('large', 2, 18_000);
    const sandbox = createSandbox({ ...large, ...sources('passing', VISITS * 5, 5000) });
    const stage = await startStage({ settings: { strategy: 'project', ceiling: 80_000 } });
    const paths = Object.keys(large).map((name) => `${sandbox.project}/${name}`);

    stage.book.cue(
      (function* () {
        let request = yield read(paths[0]);
        for (let visit = 0; visit < VISITS; visit++) {
          for (const path of paths) {
            const line = (yield* lookAt(request, path)).split('\n')[visit + 1];
            request = yield edit(path, line, `${line} // seen`);
          }
          for (let other = 0; other < 5; other++) {
            request = yield read(`${sandbox.project}/passing${visit * 5 + other}.js`);
          }
        }
        yield answer('Marked.');
      })(),
    );
    const run = await runClaude(sandbox, { prompt: 'Mark the lines that you have seen.', baseUrl: stage.url, model });

    expect([run.result, stage.api.refusals()]).toEqual(['Marked.', []]);
    expect(stage.cuts().length).toBeGreaterThanOrEqual(3);
    const calls = stage.api.calls().flatMap(({ content }) => content);
    for (const path of paths) {
      expect(readFileSync(path, 'utf8').match(/\/\/ seen/g)).toHaveLength(VISITS);
      expect(calls.filter(({ name, input }) => name === 'Read' && input.file_path === path).length).toBeLessThanOrEqual(
        2,
      );
    }
  },
);
